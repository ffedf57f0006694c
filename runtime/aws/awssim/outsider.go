package awssim

import (
	"fmt"
	"strconv"
)

// These methods act as someone else in the account would. They meet no faults and leave no calls in the log.

// Scale sets a service's desired count, as an autoscaler does.
func (s *Simulator) Scale(cluster, service string, count int) error {
	return s.updateAsOutsider(cluster+"/"+service, doc{"desiredCount": count}, false)
}

// Deploy starts a deployment of a task definition, which overtakes any that is under way.
func (s *Simulator) Deploy(cluster, service, taskDefinition string) error {
	return s.updateAsOutsider(cluster+"/"+service, doc{"taskDefinition": taskDefinition}, true)
}

func (s *Simulator) updateAsOutsider(id string, changes doc, force bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	svc := s.serviceByID(id)
	if svc == nil {
		return noSuch(id)
	}
	return svc.update(changes, force).asError()
}

// ScaleFleet sets a fleet's total target capacity.
func (s *Simulator) ScaleFleet(id string, total int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.currentFleet(id)
	if f == nil {
		return noSuch(id)
	}
	return f.modify(doc{capacityKey: doc{"TotalTargetCapacity": strconv.Itoa(total)}}).asError()
}

// Remove starts to delete the service "cluster/name", a fleet with its
// instances, or a Cloud Control resource by its identifier.
func (s *Simulator) Remove(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if svc := s.serviceByID(id); svc != nil && svc.status == active {
		svc.remove()
		return nil
	}
	if f := s.currentFleet(id); f != nil && !f.isDeleted() {
		f.beforeWrite()
		f.remove(true)
		return nil
	}
	if s.cloud.remove(id) {
		return nil
	}
	return noSuch(id)
}

func noSuch(id string) error { return fmt.Errorf("awssim: there is no live resource %q", id) }

func (e *apiError) asError() error {
	if e == nil {
		return nil
	}
	return fmt.Errorf("awssim: %s: %s", e.code, e.message)
}
