# In Go, the type of its field is ec2.LaunchTemplate.
resource: ec2.Launch
fields:
  template:
    type: object
    fields:
      image: {type: string}
