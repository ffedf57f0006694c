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
	services        map[string]*service
	tasks           map[string]*task
}

// AddCluster creates a cluster, or changes its settings.
func (s *Simulator) AddCluster(settings Cluster) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.ensureCluster(s.opts.Region, settings.Name)
	c.Cluster, c.defaultStrategy = settings, nil
	if settings.DefaultCapacityProvider != "" {
		c.defaultStrategy = []any{doc{"capacityProvider": settings.DefaultCapacityProvider, "weight": 1, "base": 0}}
	}
}

func (s *Simulator) ensureCluster(region, name string) *cluster {
	key := regional{region, name}
	if s.clusters[key] == nil {
		s.clusters[key] = &cluster{
			Cluster: Cluster{Name: name}, region: region, arn: s.arn("ecs", region, "cluster/"+name),
			services: map[string]*service{}, tasks: map[string]*task{},
		}
	}
	return s.clusters[key]
}

func (s *Simulator) findCluster(region, nameOrARN string) (*cluster, *apiError) {
	name := cmp.Or(resourceOf(nameOrARN, "cluster"), "default")
	if s.clusters[regional{region, name}] == nil && (!s.appears(name) || !ecsName.MatchString(name)) {
		return nil, refuse("ClusterNotFoundException", "Cluster not found.")
	}
	return s.ensureCluster(region, name), nil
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

func (c *cluster) render(status string) doc {
	return doc{
		"clusterArn": c.arn, "clusterName": c.Name, "status": status,
		"registeredContainerInstancesCount": c.instances(), "activeServicesCount": c.liveServices(),
		"defaultCapacityProviderStrategy": append([]any{}, c.defaultStrategy...),
	}
}

func (s *Simulator) createCluster(r *request) (doc, *apiError) {
	name := cmp.Or(r.in.text("clusterName"), "default")
	if !ecsName.MatchString(name) {
		return nil, invalid("Cluster name must match %s.", ecsName)
	}
	c := s.ensureCluster(r.region, name)
	if r.in.has("defaultCapacityProviderStrategy") {
		c.defaultStrategy = r.in.clone().list("defaultCapacityProviderStrategy")
	}
	return doc{"cluster": c.render(active)}, nil
}

func (s *Simulator) deleteCluster(r *request) (doc, *apiError) {
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	if err != nil {
		return nil, err
	}
	if c.liveServices() > 0 {
		return nil, refuse("ClusterContainsServicesException", "The Cluster cannot be deleted while Services are active.")
	}
	delete(s.clusters, regional{c.region, c.Name})
	return doc{"cluster": c.render(inactive)}, nil
}

func (s *Simulator) describeClusters(r *request) (doc, *apiError) {
	names := r.in.texts("clusters")
	if len(names) == 0 {
		names = []string{"default"}
	}
	found, failures := []any{}, []any{}
	for _, name := range names {
		if c, err := s.findCluster(r.region, name); err == nil {
			found = append(found, c.render(active))
		} else {
			failures = append(failures, missing(s.arn("ecs", r.region, "cluster/"+resourceOf(name, "cluster"))))
		}
	}
	return doc{"clusters": found, "failures": failures}, nil
}

func (s *Simulator) listClusters(r *request) (doc, *apiError) {
	var arns []string
	for _, c := range s.sortedClusters() {
		if c.region == r.region {
			arns = append(arns, c.arn)
		}
	}
	return ecsPage(r.in, "clusterArns", arns, 100)
}
