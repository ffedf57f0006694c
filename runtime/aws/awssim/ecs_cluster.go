package awssim

import (
	"cmp"
	"maps"
	"slices"
)

// Cluster describes an ECS cluster for [Simulator.AddCluster].
type Cluster struct {
	Name string
	// DefaultCapacityProvider serves the services that name neither a launch type nor a strategy.
	DefaultCapacityProvider string
	// Instances is how many tasks a DAEMON service runs. The default is 3.
	Instances int
	// OldARNs gives services ARNs without the cluster's name. They keep the tags
	// that they were created with, and cannot be tagged later.
	OldARNs bool
}

type cluster struct {
	Cluster
	region, arn     string
	defaultStrategy []any
	options         doc
	tags            tags
	deleted         bool
	// appeared says that nobody created it; see [Options.Strict].
	appeared bool
	services map[string]*service
	tasks    map[string]*task
}

// AddCluster creates a cluster, or changes its settings.
func (s *Simulator) AddCluster(settings Cluster) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.ensureCluster(s.opts.Region, settings.Name)
	c.Cluster, c.defaultStrategy, c.appeared = settings, nil, false
	if settings.DefaultCapacityProvider != "" {
		c.defaultStrategy = []any{doc{"capacityProvider": settings.DefaultCapacityProvider, "weight": 1, "base": 0}}
	}
}

func (s *Simulator) ensureCluster(region, name string) *cluster {
	key := regional{region, name}
	if s.clusters[key] == nil || s.clusters[key].deleted {
		s.clusters[key] = &cluster{
			Cluster: Cluster{Name: name}, region: region, arn: s.arn("ecs", region, "cluster/"+name),
			services: map[string]*service{}, tasks: map[string]*task{}, tags: tags{},
			options: doc{"settings": []any{doc{"name": "containerInsights", "value": "disabled"}}},
		}
	}
	return s.clusters[key]
}

func (s *Simulator) findCluster(region, nameOrARN string) (*cluster, *apiError) {
	c, err := s.knownCluster(region, nameOrARN)
	if err == nil && c.deleted {
		return nil, refuse("ClusterNotFoundException", "The referenced cluster was inactive.")
	}
	return c, err
}

// namesInCluster returns a request's cluster, and the names that one of its members lists.
func (s *Simulator) namesInCluster(r *request, member string, most int) (*cluster, []string, *apiError) {
	names := r.in.texts(member)
	if len(names) == 0 || len(names) > most {
		return nil, nil, invalid("%s must have between 1 and %d items.", member, most)
	}
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	return c, names, err
}

// knownCluster finds a deleted cluster too.
func (s *Simulator) knownCluster(region, nameOrARN string) (*cluster, *apiError) {
	name := cmp.Or(resourceOf(nameOrARN, "cluster"), "default")
	if c := s.clusters[regional{region, name}]; c != nil {
		return c, nil
	}
	if !s.appears(name) || !ecsName.MatchString(name) {
		return nil, refuse("ClusterNotFoundException", "Cluster not found.")
	}
	c := s.ensureCluster(region, name)
	c.appeared = true
	return c, nil
}

// sortedServices returns the services that can still be described, by name, up to date.
func (c *cluster) sortedServices() []*service {
	var all []*service
	for _, name := range slices.Sorted(maps.Keys(c.services)) {
		if svc := c.find(name); svc != nil {
			all = append(all, svc)
		}
	}
	return all
}

func (s *Simulator) sortedClusters() []*cluster {
	return slices.SortedFunc(maps.Values(s.clusters), func(a, b *cluster) int { return cmp.Compare(a.arn, b.arn) })
}

func (s *Simulator) allServices() []*service {
	var all []*service
	for _, c := range s.sortedClusters() {
		all = append(all, c.sortedServices()...)
	}
	return all
}

func (c *cluster) instances() int { return cmp.Or(c.Instances, 3) }

func (c *cluster) liveServices() int {
	return len(slices.DeleteFunc(c.sortedServices(), func(svc *service) bool { return svc.status == inactive }))
}

// clusterOptions are the members of a cluster that are kept as they were sent.
var clusterOptions = []string{"settings", "configuration", "serviceConnectDefaults", "capacityProviders"}

// render shows the tags, the settings and the configuration only if they are included.
func (c *cluster) render(include ...string) doc {
	out := c.options.pick("serviceConnectDefaults", "capacityProviders")
	out.fill(doc{
		"clusterArn": c.arn, "clusterName": c.Name, "status": active,
		"registeredContainerInstancesCount": c.instances(), "activeServicesCount": c.liveServices(),
		"runningTasksCount": c.tasksIn(running), "pendingTasksCount": c.tasksIn(pending),
		"defaultCapacityProviderStrategy": append([]any{}, c.defaultStrategy...),
		"capacityProviders":               []any{}, "statistics": []any{}, "tags": []any{}, "settings": []any{},
	})
	if c.deleted {
		out["status"] = inactive
	}
	for _, part := range include {
		switch part {
		case "TAGS":
			out["tags"] = c.tags.render()
		case "SETTINGS":
			out["settings"] = c.options["settings"]
		case "CONFIGURATIONS":
			maps.Copy(out, c.options.pick("configuration"))
		}
	}
	return out
}

func (c *cluster) renderWhole() doc {
	return doc{"cluster": c.render("TAGS", "SETTINGS", "CONFIGURATIONS")}
}

func (c *cluster) tasksIn(status string) (n int) {
	for _, svc := range c.sortedServices() {
		n += svc.tasksIn(status)
	}
	return n
}

func (c *cluster) configure(in doc) {
	in = in.clone()
	maps.Copy(c.options, in.pick(clusterOptions...))
	if in.has("defaultCapacityProviderStrategy") {
		c.defaultStrategy = in.list("defaultCapacityProviderStrategy")
	}
}

func (s *Simulator) createCluster(r *request) (doc, *apiError) {
	name := cmp.Or(r.in.text("clusterName"), "default")
	if !ecsName.MatchString(name) {
		return nil, invalid("Cluster name must match %s.", ecsName)
	}
	initial, problem := tags{}.merged(r.in.children("tags"), "key", "value")
	if problem != "" {
		return nil, invalid("%s", problem)
	}
	if c := s.clusters[regional{r.region, name}]; c != nil && !c.deleted && !c.appeared {
		asked := r.in.pick(clusterOptions...)
		if len(initial) > 0 && !maps.Equal(initial, c.tags) || !sameJSON(asked, c.options.pick(asked.keys()...)) {
			return nil, invalid("Arguments on this idempotent request are inconsistent with arguments used in previous request(s).")
		}
		return c.renderWhole(), nil
	}
	c := s.ensureCluster(r.region, name)
	c.appeared = false
	c.configure(r.in)
	maps.Copy(c.tags, initial)
	return c.renderWhole(), nil
}

func (s *Simulator) updateCluster(r *request) (doc, *apiError) {
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	if err != nil {
		return nil, err
	}
	c.configure(r.in)
	return c.renderWhole(), nil
}

// deleteCluster leaves an INACTIVE cluster, which can be described until its name is used again.
func (s *Simulator) deleteCluster(r *request) (doc, *apiError) {
	c, err := s.knownCluster(r.region, r.in.text("cluster"))
	if err != nil {
		return nil, err
	}
	if c.liveServices() > 0 {
		return nil, refuse("ClusterContainsServicesException", "The Cluster cannot be deleted while Services are active.")
	}
	c.deleted, c.appeared = true, false
	clear(c.tags)
	return c.renderWhole(), nil
}

func (s *Simulator) describeClusters(r *request) (doc, *apiError) {
	names := r.in.texts("clusters")
	if len(names) == 0 {
		names = []string{"default"}
	}
	found, failures := []any{}, []any{}
	for _, name := range names {
		// To ask for the tags is to ask whose the cluster is, which is no use of it.
		made := s.clusters[regional{r.region, resourceOf(name, "cluster")}]
		if (made == nil || made.appeared) && slices.Contains(r.in.texts("include"), "TAGS") {
			failures = append(failures, missing(s.arn("ecs", r.region, "cluster/"+resourceOf(name, "cluster"))))
		} else if c, err := s.knownCluster(r.region, name); err == nil {
			found = append(found, c.render(r.in.texts("include")...))
		} else {
			failures = append(failures, missing(s.arn("ecs", r.region, "cluster/"+resourceOf(name, "cluster"))))
		}
	}
	return doc{"clusters": found, "failures": failures}, nil
}

func (s *Simulator) listClusters(r *request) (doc, *apiError) {
	var arns []string
	for _, c := range s.sortedClusters() {
		if c.region == r.region && !c.deleted && (!c.appeared || c.liveServices() > 0) {
			arns = append(arns, c.arn)
		}
	}
	return ecsPage(r.in, "clusterArns", arns, 100)
}
