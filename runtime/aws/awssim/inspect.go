package awssim

import (
	"maps"
	"strings"
	"time"
)

// Service is how an ECS service really stands, whatever faults are injected.
type Service struct {
	Region, Cluster, Name, ARN string
	Status                     string
	TaskDefinition             string // the ARN
	Desired, Running           int
	// Steady reports whether the scheduler has nothing left to do, which is also so after a rollback.
	Steady bool
	// Deployments counts those that were ever started.
	Deployments int
	Tags        map[string]string
}

// Fleet is how an EC2 fleet really stands, whatever faults are injected.
type Fleet struct {
	Region, ID, Type, State, ClientToken string
	Target                               int
	Fulfilled                            float64
	Tags                                 map[string]string
}

func (svc *service) summary() Service {
	return Service{
		Region: svc.cluster.region, Cluster: svc.cluster.Name, Name: svc.name, ARN: svc.arn, Status: svc.status,
		TaskDefinition: svc.spec.text("taskDefinition"), Desired: svc.desired, Running: svc.tasksIn(running),
		Steady: svc.steady, Deployments: svc.started, Tags: maps.Clone(svc.tags),
	}
}

func (f *fleet) summary() Fleet {
	have, _ := f.capacity()
	return Fleet{
		Region: f.region, ID: f.id, Type: fleetType(f.spec), State: f.state, ClientToken: f.spec.text("ClientToken"),
		Target: f.target(), Fulfilled: have, Tags: maps.Clone(f.tags),
	}
}

// Services returns the services of every region that are not INACTIVE, by cluster and name.
func (s *Simulator) Services() []Service {
	s.mu.Lock()
	defer s.mu.Unlock()
	var live []Service
	for _, svc := range s.allServices() {
		if svc.status != inactive {
			live = append(live, svc.summary())
		}
	}
	return live
}

// Service returns a service, unless it is INACTIVE.
func (s *Simulator) Service(cluster, name string) (Service, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if svc := s.serviceByID(cluster + "/" + name); svc != nil && svc.status != inactive {
		return svc.summary(), true
	}
	return Service{}, false
}

// Fleets returns the fleets of every region that are not deleted, oldest first.
func (s *Simulator) Fleets() []Fleet {
	s.mu.Lock()
	defer s.mu.Unlock()
	var live []Fleet
	for _, f := range s.knownFleets() {
		if !f.isDeleted() {
			live = append(live, f.summary())
		}
	}
	return live
}

// Fleet returns a fleet, also a deleted one.
func (s *Simulator) Fleet(id string) (Fleet, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f := s.currentFleet(id); f != nil {
		return f.summary(), true
	}
	return Fleet{}, false
}

// ExposedAt returns when a failure of the latest write first became visible to
// callers, or the zero time. The id is "cluster/name" or a fleet's.
func (s *Simulator) ExposedAt(id string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if svc := s.serviceByID(id); svc != nil {
		return svc.exposed
	}
	if f := s.currentFleet(id); f != nil {
		return f.exposed
	}
	return time.Time{}
}

// RolledBackAt returns when the latest write to the service "cluster/name" began
// to be rolled back, or the zero time.
func (s *Simulator) RolledBackAt(id string) time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	if svc := s.serviceByID(id); svc != nil {
		return svc.rolledBack
	}
	return time.Time{}
}

func (s *Simulator) serviceByID(id string) *service {
	clusterName, name, _ := strings.Cut(id, "/")
	if c := s.clusters[regional{s.opts.Region, clusterName}]; c != nil {
		return c.find(name)
	}
	return nil
}

func (s *Simulator) currentFleet(id string) *fleet {
	if f := s.fleetByID[id]; f != nil {
		f.catchUp()
	}
	return s.fleetByID[id]
}
