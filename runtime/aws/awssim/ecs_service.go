package awssim

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// The statuses of a service.
const (
	active   = "ACTIVE"
	draining = "DRAINING"
	inactive = "INACTIVE"
)

// keptInactive is how long a deleted service can be described, on the clock.
const keptInactive = time.Hour

type service struct {
	timeline
	sim       *Simulator
	cluster   *cluster
	name, arn string
	status    string
	created   time.Time

	spec     doc
	desired  int
	tags     tags
	creation doc // the CreateService request, against which a repeat is compared
	previous doc // what a stale read shows; nil until the second write

	deployments []*deployment // the primary one first
	completed   *deployment   // what a rollback returns to
	history     []*deployment // oldest first
	started     int           // deployments so far
	steady      bool
	events      []event // oldest first
	stopped     []*task

	exposed, rolledBack time.Time
}

// find takes a name or an ARN of either form, and returns the service up to date.
func (c *cluster) find(nameOrARN string) *service {
	name := path.Base(resourceOf(nameOrARN, "service"))
	if svc := c.services[name]; svc != nil {
		svc.catchUp() // which may purge it
	}
	return c.services[name]
}

func (s *Simulator) serviceARN(c *cluster, name string) string {
	if c.OldARNs {
		return s.arn("ecs", c.region, "service/"+name)
	}
	return s.arn("ecs", c.region, "service/"+c.Name+"/"+name)
}

func (s *Simulator) findService(r *request) (*service, *apiError) {
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	if err != nil {
		return nil, err
	}
	svc := c.find(r.in.text("service"))
	if svc == nil {
		return nil, refuse("ServiceNotFoundException", "Service not found.")
	}
	return svc, nil
}

func (svc *service) beforeWrite() {
	svc.previous = svc.render()
	svc.beginWrite()
}

// settle completes a spec in place, and returns its task definition, which only EXTERNAL may lack.
func (s *Simulator) settle(c *cluster, spec doc) (*taskDefinition, *apiError) {
	normalizeSpec(spec)
	if err := firstError(checkSpec(spec), s.checkTargetGroups(c.region, spec)); err != nil {
		return nil, err
	}
	if connect := spec.child("serviceConnectConfiguration"); connect.text("namespace") != "" {
		namespace, err := s.findNamespace(c.region, connect.text("namespace"))
		if err != nil {
			return nil, err
		}
		connect["namespace"] = namespace
	}
	if needsLinkedRole(spec) || !spec.has("roleArn") && len(spec.list("loadBalancers")) > 0 {
		spec["roleArn"] = s.arn("iam", "", linkedRole)
	}
	if spec.text("taskDefinition") == "" {
		if controllerOf(spec) == external {
			return nil, nil
		}
		return nil, invalid("TaskDefinition can not be blank.")
	}
	t := s.findTaskDefinition(c.region, spec.text("taskDefinition"))
	if t == nil {
		return nil, refuse("ClientException", "TaskDefinition not found.")
	}
	if err := t.checkFit(spec); err != nil {
		return nil, err
	}
	spec["taskDefinition"] = s.taskDefinitionARN(c.region, t)
	return t, nil
}

func (s *Simulator) createService(r *request) (doc, *apiError) {
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	if err = firstError(checkCreation(r.in), err); err != nil {
		return nil, err
	}
	name := r.in.text("serviceName")
	namesake := c.find(name)
	switch {
	case namesake == nil:
	case namesake.status == draining:
		return nil, invalid("Unable to Start a service that is still Draining.")
	case r.in.text("clientToken") != "" && sameJSON(r.in, namesake.creation):
		// Even when it is INACTIVE: how long AWS honours a token is not documented.
		return doc{"service": namesake.render()}, nil
	case namesake.status == active:
		return nil, invalid("Creation of service was not idempotent.")
	}

	spec := s.specOf(c, r.in)
	t, err := s.settle(c, spec)
	if err != nil {
		return nil, err
	}
	if t != nil && t.inactive {
		return nil, refuse("ClientException", "TaskDefinition is inactive")
	}
	initial, problem := tags{}.merged(r.in.children("tags"), "key", "value")
	if problem != "" {
		return nil, invalid("%s", problem)
	}
	svc := &service{
		timeline: s.newTimeline(), sim: s, cluster: c, name: name, arn: s.serviceARN(c, name), status: active,
		spec: spec, desired: spec.count("desiredCount"), tags: initial, creation: r.in,
	}
	if namesake != nil {
		svc.moveTo(namesake.now)
		svc.previous = namesake.render()
		namesake.purge()
	}
	svc.beginWrite()
	svc.created = svc.now
	c.services[name] = svc
	svc.deploy(t)
	svc.plan()
	return doc{"service": svc.render()}, nil
}

// specOf keeps the members of a CreateService request that describe the service.
func (s *Simulator) specOf(c *cluster, in doc) doc {
	spec := in.clone()
	spec.drop("serviceName", "cluster", "clientToken", "tags", "role")
	if role := in.text("role"); strings.HasPrefix(role, "arn:") {
		spec["roleArn"] = role
	} else if role != "" {
		spec["roleArn"] = s.arn("iam", "", "role/"+strings.TrimPrefix(role, "/"))
	}
	if len(spec.list("capacityProviderStrategy")) == 0 && !c.fallBack(spec, in.text("launchType")) {
		spec["launchType"] = "EC2"
	}
	return spec
}

// fallBack gives a spec without a strategy the launch type, or else the cluster's default strategy.
func (c *cluster) fallBack(spec doc, launchType string) bool {
	spec.drop("capacityProviderStrategy")
	switch {
	case launchType != "":
		spec["launchType"] = launchType
	case len(c.defaultStrategy) > 0 && !isDaemon(spec):
		spec["capacityProviderStrategy"] = cloneValue(c.defaultStrategy)
	default:
		return false
	}
	return true
}

func (s *Simulator) updateService(r *request) (doc, *apiError) {
	svc, err := s.findService(r)
	if err != nil {
		return nil, err
	}
	changes := r.in.clone()
	changes.drop("cluster", "service", "forceNewDeployment")
	if err := svc.update(changes, r.in.flag("forceNewDeployment")); err != nil {
		return nil, err
	}
	out := svc.render()
	out.drop("tags")
	return doc{"service": out}, nil
}

func (svc *service) update(changes doc, force bool) *apiError {
	if svc.status != active {
		return refuse("ServiceNotActiveException", "Service was not ACTIVE.")
	}
	spec, err := svc.changed(changes, force)
	if err != nil {
		return err
	}
	t, err := svc.sim.settle(svc.cluster, spec)
	switch {
	case err != nil:
		return err
	case t != nil && t.inactive && !sameJSON(spec["taskDefinition"], svc.spec["taskDefinition"]):
		return refuse("ClientException", "TaskDefinition is inactive")
	case !force && !sameJSON(spec["capacityProviderStrategy"], svc.spec["capacityProviderStrategy"]):
		return invalid("When switching from launch type to capacity provider strategy on an existing service, " +
			"or making a change to a capacity provider strategy on a service that is already using one, you must force a new deployment.")
	}

	svc.beforeWrite()
	redeploy := force || !sameJSON(spec.pick(revisionKeys...), svc.spec.pick(revisionKeys...)) || controllerOf(spec) != controllerOf(svc.spec)
	replan := redeploy || !sameJSON(spec.pick(schedulerKeys...), svc.spec.pick(schedulerKeys...))
	svc.spec, svc.desired = spec, spec.count("desiredCount")
	if redeploy {
		svc.deploy(t)
	}
	if replan {
		svc.exposed, svc.rolledBack = time.Time{}, time.Time{}
		svc.plan()
	}
	svc.countDaemonTasks()
	return nil
}

// changed returns the spec with the changes. Each replaces its member whole: whether
// AWS keeps the rest of a partial deploymentConfiguration is not documented.
func (svc *service) changed(changes doc, force bool) (doc, *apiError) {
	if isDaemon(svc.spec) && changes.has("desiredCount") {
		return nil, daemonHasNoCount()
	}
	spec := svc.spec.clone()
	maps.Copy(spec, changes)
	if err := checkUpdatable(controllerOf(spec), changes); err != nil {
		return nil, err
	}
	if force && controllerOf(spec) != rolling {
		return nil, invalid("Cannot force a new deployment on services with a %s deployment controller.", controllerOf(spec))
	}
	switch {
	case len(changes.list("capacityProviderStrategy")) > 0:
		spec.drop("launchType")
	case changes.has("capacityProviderStrategy") && svc.spec.has("launchType"):
		spec.drop("capacityProviderStrategy")
	case changes.has("capacityProviderStrategy") && !svc.cluster.fallBack(spec, svc.creation.text("launchType")):
		return nil, invalid("No launch type to fall back to for empty capacity provider strategy. Your service was not created with a launch type.")
	}
	return spec, nil
}

func (s *Simulator) deleteService(r *request) (doc, *apiError) {
	svc, err := s.findService(r)
	if err != nil {
		return nil, err
	}
	if svc.status == active && svc.desired > 0 && !isDaemon(svc.spec) && !r.in.flag("force") {
		return nil, invalid("The service cannot be stopped while it is scaled above 0.")
	}
	svc.remove()
	return doc{"service": svc.render()}, nil
}

func (svc *service) remove() {
	if svc.status == active {
		svc.beforeWrite()
		svc.status, svc.desired, svc.exposed = draining, 0, time.Time{}
		svc.sim.cloud.dropScaling(svc)
		svc.plan()
	}
}

func (svc *service) purge() {
	svc.cancel()
	svc.forgetStopped(len(svc.stopped))
	delete(svc.cluster.services, svc.name)
}

// view is what a read shows of the service: nil when a stale one misses it.
func (svc *service) view(stale bool) doc {
	switch {
	case svc == nil:
		return nil
	case stale:
		return maps.Clone(svc.previous)
	default:
		return svc.render()
	}
}

func (s *Simulator) describeServices(r *request) (doc, *apiError) {
	c, names, err := s.namesInCluster(r, "services", 10)
	if err != nil {
		return nil, err
	}
	found, failures := []any{}, []any{}
	for _, name := range names {
		view := c.find(name).view(r.stale)
		switch {
		case view != nil:
			if !slices.Contains(r.in.texts("include"), "TAGS") {
				view.drop("tags")
			}
			found = append(found, view)
		case strings.HasPrefix(name, "arn:"):
			failures = append(failures, missing(name))
		default:
			failures = append(failures, missing(s.serviceARN(c, name)))
		}
	}
	return doc{"services": found, "failures": failures}, nil
}

func (s *Simulator) listServices(r *request) (doc, *apiError) {
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	if err != nil {
		return nil, err
	}
	var arns []string
	for _, svc := range c.sortedServices() {
		matches := func(key string) bool { return !r.in.has(key) || r.in.text(key) == svc.spec.text(key) }
		if svc.status == active && matches("launchType") && matches("schedulingStrategy") && (!r.stale || svc.previous != nil) {
			arns = append(arns, svc.arn)
		}
	}
	return ecsPage(r.in, "serviceArns", arns, 10)
}

// findNamespace returns the ARN of a Cloud Map namespace, which holds an id and not its name.
func (s *Simulator) findNamespace(region, nameOrARN string) (string, *apiError) {
	switch {
	case strings.HasPrefix(nameOrARN, "arn:"):
		return nameOrARN, nil
	case strings.HasPrefix(nameOrARN, "missing"):
		return "", refuse("NamespaceNotFoundException", "The namespace was not found.")
	default:
		return s.arn("servicediscovery", region, fmt.Sprintf("namespace/ns-%.8x", sha256.Sum256([]byte(nameOrARN)))), nil
	}
}

func (s *Simulator) listServicesByNamespace(r *request) (doc, *apiError) {
	namespace, err := s.findNamespace(r.region, r.in.text("namespace"))
	if err != nil {
		return nil, err
	}
	var arns []string
	for _, svc := range s.allServices() {
		if svc.status == active && svc.spec.child("serviceConnectConfiguration").text("namespace") == namespace {
			arns = append(arns, svc.arn)
		}
	}
	return ecsPage(r.in, "serviceArns", arns, 10)
}
