package corpus

// censusTraps holds, for each trap of the corpus's census, the schemas that it names.
const censusTraps = `
	ECS_TaskDefinition ECS_Service EC2_EC2Fleet CloudFront_Distribution S3_Bucket
	BedrockAgentCore_Memory Lex_Bot WAFv2_WebACL RDS_DBInstance B2BI_Transformer
	APS_AnomalyDetector APS_Scraper ARCZonalShift_* ARCRegionSwitch_Plan
	ApiGateway_DomainNameV2 ApiGatewayV2_Api AutoScaling_AutoScalingGroup
	OpenSearchService_Application AmplifyUIBuilder_Component EC2_VerifiedAccessTrustProvider
	IVS_Channel MediaConnect_Flow MediaConnect_FlowOutput EC2_VPNConnection EC2_SpotFleet
	ACMPCA_Certificate AWSExternalAnthropic_Workspace IoTFleetWise_Fleet CodePipeline_CustomActionType
	AppFlow_Flow S3_StorageLens AppStream_StackFleetAssociation AmazonMQ_Broker EC2_Instance
	Kendra_Index Cognito_UserPool Cognito_UserPoolClient Config_ConfigRule Lambda_Function
	Notifications_ManagedNotificationAdditionalChannelAssociation
`

// ordinary fills the sample up with whole modules, whose names meet in one package.
const ordinary = `ECS_* S3_* SQS_* ApiGateway_* Lambda_* Cognito_*`

// rawTraps have patterns that RE2 lacks.
const rawTraps = `Amplify_* EMR_Studio* ACMPCA_*`

// terraformTraps have the deepest nesting, modules that cannot stand, and clashing names.
const terraformTraps = `aws_wafv2_web_acl aws_quicksight_dashboard aws_default_vpc aws_main_route_table_association
	aws_instance aws_kendra_index aws_lakeformation_resource_lf_tag* aws_ecs_service aws_ec2_fleet`
