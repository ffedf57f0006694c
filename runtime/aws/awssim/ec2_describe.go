package awssim

import (
	"maps"
	"time"
)

func (f *fleet) render() doc {
	out := asDoc(asResponse(f.spec))
	all, onDemand := f.capacity()
	maps.Copy(out, f.launched)
	maps.Copy(out, doc{
		"fleetId": f.id, "fleetState": f.state, "createTime": iso(f.created),
		"fulfilledCapacity": all, "fulfilledOnDemandCapacity": onDemand,
		"targetCapacitySpecification": asResponse(shownCapacity(f.spec.child(capacityKey))),
	})
	if f.activity != "" {
		out["activityStatus"] = f.activity
	}
	if len(f.tags) > 0 {
		out["tagSet"] = f.tags.render()
	}
	return out
}

// view is what a read shows of the fleet: nil when a stale one misses it.
func (f *fleet) view(stale bool) doc {
	if stale {
		return f.previous
	}
	return f.render()
}

// knownFleets returns the fleets that can still be described, oldest first, up to date.
func (s *Simulator) knownFleets() []*fleet {
	var known []*fleet
	for _, f := range s.fleets {
		if f.catchUp(); s.fleetByID[f.id] != nil {
			known = append(known, f)
		}
	}
	s.fleets = known
	return known
}

// readFleet is findFleet for a read, which may be stale.
func (s *Simulator) readFleet(r *request, id string) (*fleet, *apiError) {
	f, err := s.findFleet(r.region, id)
	if err == nil && (r.stale && f.previous == nil || s.fleetByID[id] == nil) {
		return nil, fleetNotFound(id)
	}
	return f, err
}

func (s *Simulator) describeFleets(r *request) (doc, *apiError) {
	var views []any
	for _, id := range r.in.texts("FleetId") {
		f, err := s.readFleet(r, id)
		if err != nil {
			return nil, err
		}
		views = append(views, f.view(r.stale))
	}
	if views == nil {
		for _, f := range s.knownFleets() {
			// An instant fleet is described only by its id.
			if f.region == r.region && fleetType(f.spec) != instant && (!r.stale || f.previous != nil) {
				views = append(views, f.view(r.stale))
			}
		}
	}
	views, err := filtered(r.in, views, map[string]string{
		"activity-status": "activityStatus", "excess-capacity-termination-policy": "excessCapacityTerminationPolicy",
		"fleet-state": "fleetState", "replace-unhealthy-instances": "replaceUnhealthyInstances", "type": "type",
	})
	if err != nil {
		return nil, err
	}
	return ec2Page(r.in, "fleetSet", views)
}

func (s *Simulator) describeFleetHistory(r *request) (doc, *apiError) {
	start, parseErr := time.Parse(time.RFC3339, r.in.text("StartTime"))
	if parseErr != nil {
		return nil, missingParameter("StartTime")
	}
	f, err := s.readFleet(r, r.in.text("FleetId"))
	if err != nil {
		return nil, err
	}
	kind := map[string]string{"fleet-change": fleetChange, "instance-change": instanceChange, "service-error": inError}[r.in.text("EventType")]
	var records []any
	for _, entry := range f.history {
		if entry.at.Before(start) || kind != "" && entry.kind != kind {
			continue
		}
		about := doc{"eventSubType": entry.subType}.withText("eventDescription", entry.description).withText("instanceId", entry.instance)
		records = append(records, doc{"eventType": entry.kind, "timestamp": iso(entry.at), "eventInformation": about})
	}
	out, err := ec2Page(r.in, "historyRecordSet", records)
	if err != nil {
		return nil, err
	}
	out["fleetId"], out["startTime"] = f.id, iso(start)
	if !out.has("nextToken") {
		out["lastEvaluatedTime"] = iso(f.now)
	}
	return out, nil
}

func (s *Simulator) describeFleetInstances(r *request) (doc, *apiError) {
	f, err := s.readFleet(r, r.in.text("FleetId"))
	if err != nil {
		return nil, err
	}
	if fleetType(f.spec) == instant {
		return nil, refuse("Unsupported", "Describe fleet instances is not supported by this type of fleet.")
	}
	all := listOf(f.instances, func(i instance) doc {
		return doc{"instanceId": i.id, "instanceType": i.kind, "instanceHealth": "healthy"}
	})
	if all, err = filtered(r.in, all, map[string]string{"instance-type": "instanceType"}); err != nil {
		return nil, err
	}
	out, err := ec2Page(r.in, "activeInstanceSet", all)
	if err != nil {
		return nil, err
	}
	out["fleetId"] = f.id
	return out, nil
}
