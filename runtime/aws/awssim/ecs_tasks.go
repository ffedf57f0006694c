package awssim

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// The statuses of a task.
const (
	pending = "PENDING"
	running = "RUNNING"
	stopped = "STOPPED"
)

// A service's stopped tasks can be read for an hour on the clock, and only so many of them.
const (
	keptStoppedFor = time.Hour
	keptStopped    = 300
)

type task struct {
	id         string
	service    *service
	deployment *deployment
	status     string
	healthy    bool // it runs, and will go on running

	created, started, stopped time.Time
	end                       ending
}

func (d *deployment) tasksIn(status string) int {
	n := 0
	for _, t := range d.tasks {
		if t.status == status {
			n++
		}
	}
	return n
}

func (svc *service) tasksIn(status string) int {
	n := 0
	for _, d := range svc.deployments {
		n += d.tasksIn(status)
	}
	return n
}

func (svc *service) startTasks(d *deployment, n int) {
	for range n {
		t := &task{id: svc.sim.hexID(), service: svc, deployment: d, status: pending, created: svc.now}
		d.tasks = append(d.tasks, t)
		svc.cluster.tasks[t.id] = t
	}
	d.updated = svc.now
	svc.reportOf(d, "has started %d tasks: %s.", n, nameTasks(d.tasks[len(d.tasks)-n:]))
}

// nameTasks lists the first ten tasks, as an event does.
func nameTasks(tasks []*task) string {
	var named []string
	for _, t := range tasks[:min(len(tasks), 10)] {
		named = append(named, "(task "+t.id+")")
	}
	return strings.Join(named, " ")
}

// stopTasks returns how many of the deployment's tasks it stopped.
func (svc *service) stopTasks(d *deployment, chosen func(*task) bool, end ending) int {
	var kept []*task
	for _, t := range d.tasks {
		if !chosen(t) {
			kept = append(kept, t)
			continue
		}
		t.status, t.stopped, t.end = stopped, svc.now, end.asOnPlatform(d.revision.text("platformVersion"))
		svc.stopped = append(svc.stopped, t)
		d.updated = svc.now
	}
	n := len(d.tasks) - len(kept)
	d.tasks = kept
	svc.expireStopped()
	return n
}

func (svc *service) expireStopped() {
	n := max(0, len(svc.stopped)-keptStopped)
	for n < len(svc.stopped) && svc.now.Sub(svc.stopped[n].stopped) > keptStoppedFor {
		n++
	}
	svc.forgetStopped(n)
}

func (svc *service) forgetStopped(oldest int) {
	for _, t := range svc.stopped[:oldest] {
		delete(svc.cluster.tasks, t.id)
	}
	svc.stopped = svc.stopped[oldest:]
}

func (t *task) arn() string {
	c := t.service.cluster
	return t.service.sim.arn("ecs", c.region, "task/"+c.Name+"/"+t.id)
}

func (t *task) render() doc {
	out := t.deployment.revision.pick("launchType")
	maps.Copy(out, doc{
		"taskArn": t.arn(), "clusterArn": t.service.cluster.arn, "taskDefinitionArn": t.deployment.revision["taskDefinition"],
		"group": "service:" + t.service.name, "startedBy": t.deployment.id, "createdAt": epoch(t.created),
		"lastStatus": t.status, "desiredStatus": running, "healthStatus": "UNKNOWN",
	})
	container := t.deployment.definition.body.children("containerDefinitions")[0].pick("name", "image")
	container["taskArn"], container["lastStatus"] = t.arn(), t.status
	out["containers"] = []any{container}
	if !t.started.IsZero() {
		out["startedAt"] = epoch(t.started)
	}
	if t.status != stopped {
		return out
	}
	maps.Copy(out, doc{
		"desiredStatus": stopped, "stoppingAt": epoch(t.stopped), "stoppedAt": epoch(t.stopped),
		"stopCode": t.end.stopCode, "stoppedReason": t.end.reason,
	})
	if t.end.unhealthy {
		out["healthStatus"], container["healthStatus"] = "UNHEALTHY", "UNHEALTHY"
	}
	if t.end.containerReason != "" {
		container["reason"] = t.end.containerReason
	}
	if t.end.exitCode != nil && !t.started.IsZero() {
		container["exitCode"] = *t.end.exitCode
	}
	return out
}

func (s *Simulator) listTasks(r *request) (doc, *apiError) {
	c, err := s.findCluster(r.region, r.in.text("cluster"))
	if err != nil {
		return nil, err
	}
	if r.in.has("startedBy") && (r.in.has("serviceName") || r.in.has("family")) {
		return nil, invalid("cannot specify startedBy with other arguments")
	}
	var services []*service
	if name := r.in.text("serviceName"); name == "" {
		services = c.sortedServices()
	} else if svc := c.find(name); svc != nil {
		services = []*service{svc}
	} else {
		return nil, refuse("ServiceNotFoundException", "Service not found.")
	}
	var arns []string
	for _, svc := range services {
		for _, t := range svc.tasksMeantToBe(cmp.Or(r.in.text("desiredStatus"), running)) {
			matches := func(key, value string) bool { return !r.in.has(key) || r.in.text(key) == value }
			if matches("startedBy", t.deployment.id) && matches("family", t.deployment.definition.family) {
				arns = append(arns, t.arn())
			}
		}
	}
	slices.Sort(arns) // by id, which says nothing of age
	return ecsPage(r.in, "taskArns", arns, 100)
}

func (svc *service) tasksMeantToBe(status string) []*task {
	var tasks []*task
	switch status {
	case stopped:
		svc.expireStopped()
		tasks = svc.stopped
	case running:
		for _, d := range svc.deployments {
			tasks = append(tasks, d.tasks...)
		}
	}
	return tasks
}

func (s *Simulator) describeTasks(r *request) (doc, *apiError) {
	c, names, err := s.namesInCluster(r, "tasks", 100)
	if err != nil {
		return nil, err
	}
	found, failures := []any{}, []any{}
	for _, name := range names {
		if t := c.tasks[path.Base(name)]; t != nil {
			t.service.catchUp()
			found = append(found, t.render())
		} else {
			failures = append(failures, missing(name))
		}
	}
	return doc{"tasks": found, "failures": failures}, nil
}
