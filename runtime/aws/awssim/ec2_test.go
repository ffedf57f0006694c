package awssim_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func workers(template string) *ec2.CreateFleetInput {
	return &ec2.CreateFleetInput{
		LaunchTemplateConfigs: []types.FleetLaunchTemplateConfigRequest{{
			LaunchTemplateSpecification: &types.FleetLaunchTemplateSpecificationRequest{LaunchTemplateName: &template, Version: new("$Latest")},
		}},
		TargetCapacitySpecification: &types.TargetCapacitySpecificationRequest{TotalTargetCapacity: new(int32(4)), DefaultTargetCapacityType: "spot"},
	}
}

func (a *account) createFleet(in *ec2.CreateFleetInput) string {
	return *must(a.ec2.CreateFleet(a.t.Context(), in)).FleetId
}

func (a *account) fleet(id string) types.FleetData {
	return must(a.ec2.DescribeFleets(a.t.Context(), &ec2.DescribeFleetsInput{FleetIds: []string{id}})).Fleets[0]
}

func (a *account) deleteFleet(id string, terminate bool) (*ec2.DeleteFleetsOutput, error) {
	return a.ec2.DeleteFleets(a.t.Context(), &ec2.DeleteFleetsInput{FleetIds: []string{id}, TerminateInstances: &terminate})
}

func TestFleetLifecycle(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	id := a.createFleet(workers("workers"))
	status := func() string {
		f := a.fleet(id)
		return fmt.Sprint(f.FleetState, " ", f.ActivityStatus, " ", *f.FulfilledCapacity, "/", *f.TargetCapacitySpecification.SpotTargetCapacity)
	}
	resize := &ec2.ModifyFleetInput{FleetId: &id, TargetCapacitySpecification: &types.TargetCapacitySpecificationRequest{TotalTargetCapacity: new(int32(1))}}
	assert.Equal(t, "at once", status(), "submitted  0/4")
	wantError(t, errorOf(a.ec2.ModifyFleet(t.Context(), resize)), "FleetNotInModifiableState", "")
	a.wait(5 * time.Second)
	assert.Equal(t, "at 5 s", status(), "active pending_fulfillment 0/4")
	a.wait(15 * time.Second)
	assert.Equal(t, "at 20 s", status(), "active fulfilled 4/4")
	assert.Equal(t, "strategy", a.fleet(id).SpotOptions.AllocationStrategy, "lowestPrice")
	assert.Equal(t, "instances", len(must(a.ec2.DescribeFleetInstances(t.Context(), &ec2.DescribeFleetInstancesInput{FleetId: &id})).ActiveInstances), 4)

	must(a.ec2.ModifyFleet(t.Context(), resize))
	assert.Equal(t, "modifying", status(), "modifying fulfilled 4/4")
	a.wait(time.Minute)
	assert.Equal(t, "modified", status(), "active fulfilled 1/1")

	must(a.deleteFleet(id, false))
	assert.Equal(t, "instances kept", a.fleet(id).FleetState, "deleted_running")
	must(a.deleteFleet(id, true))
	a.wait(time.Minute)
	assert.Equal(t, "deleted", a.fleet(id).FleetState, "deleted")
	assert.Equal(t, "again", must(a.deleteFleet(id, true)).UnsuccessfulFleetDeletions[0].Error.Code, "fleetNotInDeletableState")
	a.wait(48 * time.Hour)
	wantError(t, errorOf(a.ec2.DescribeFleets(t.Context(), &ec2.DescribeFleetsInput{FleetIds: []string{id}})), "InvalidFleetId.NotFound", id)
}

// populate sets every member of an SDK struct.
func populate(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		populate(v.Elem())
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Interface {
			return // reflection cannot choose a union's member
		}
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		populate(v.Index(0))
	case reflect.Struct:
		for field, member := range v.Fields() {
			if field.IsExported() {
				populate(member)
			}
		}
	case reflect.String:
		v.SetString("arn:a<b>&c") // what is an ARN already is not respelt as one
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Interface, reflect.Map: // free-form, so there are no members to lose
	case reflect.Float64:
		v.SetFloat(1.5)
	default:
		v.SetInt(3)
	}
}

// wantEcho compares the members that a request's struct and a response's have in common.
func wantEcho(t *testing.T, at string, sent, got reflect.Value) {
	t.Helper()
	sent, got = reflect.Indirect(sent), reflect.Indirect(got)
	switch {
	case !sent.IsValid() || sent.IsZero():
	case !got.IsValid() || got.IsZero() || got.Kind() == reflect.Slice && got.Len() == 0:
		t.Errorf("%s did not come back", at)
	case sent.Kind() == reflect.Struct:
		for field, member := range sent.Fields() {
			if echo := got.FieldByName(field.Name); field.IsExported() && echo.IsValid() {
				wantEcho(t, at+"."+field.Name, member, echo)
			}
		}
	case sent.Kind() == reflect.Slice:
		wantEcho(t, at+"[0]", sent.Index(0), got.Index(0))
	default:
		assert.Equal(t, at, fmt.Sprint(got), fmt.Sprint(sent))
	}
}

func TestEveryFleetMemberRoundTrips(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	in := workers("workers")
	var override types.FleetLaunchTemplateOverridesRequest
	populate(reflect.ValueOf(&override).Elem())
	override.InstanceType, override.AvailabilityZoneId = "", nil
	override.InstanceRequirements.ExcludedInstanceTypes, override.InstanceRequirements.SpotMaxPricePercentageOverLowestPrice = nil, nil
	in.LaunchTemplateConfigs[0].Overrides = []types.FleetLaunchTemplateOverridesRequest{override}
	for _, member := range []any{&in.SpotOptions, &in.OnDemandOptions, &in.ReservedCapacityOptions, &in.Context, &in.ClientToken} {
		populate(reflect.ValueOf(member).Elem())
	}
	in.ReservedCapacityOptions.CapacityReservationTarget.CapacityReservationIds = nil
	in.Type, in.OnDemandOptions.AllocationStrategy = "instant", "prioritized"
	in.SpotOptions.AllocationStrategy, in.SpotOptions.InstanceInterruptionBehavior, in.SpotOptions.MaintenanceStrategies = "", "stop", nil
	wantEcho(t, "fleet", reflect.ValueOf(in), reflect.ValueOf(a.fleet(a.createFleet(in))))
}

func TestFleetClientToken(t *testing.T) {
	a := newAccount(t, awssim.Options{Speed: awssim.Instant})
	in := workers("workers")
	in.ClientToken = new("one")
	id := a.createFleet(in)
	must(a.deleteFleet(id, true))
	assert.Equal(t, "replay after deletion", a.createFleet(in), id)
	assert.Equal(t, "live fleets", len(a.Fleets()), 0)
	in.Context = new("other")
	wantError(t, errorOf(a.ec2.CreateFleet(t.Context(), in)), "IdempotentParameterMismatch", "")
}

func TestFleetScenarios(t *testing.T) {
	for scenario, subType := range map[awssim.Scenario]string{
		awssim.BadTemplate: "spotFleetRequestConfigurationInvalid", awssim.BadFleetRole: "iamFleetRoleInvalid",
		awssim.SpotQuota: "spotInstanceCountLimitExceeded", awssim.PriceTooLow: "fleetProgressHalted",
		awssim.NoCapacity: "launchSpecUnusable", awssim.PartialCapacity: "launchSpecUnusable", awssim.SlowFleet: "launched",
	} {
		a := newAccount(t, awssim.Options{})
		start := a.now
		id := a.createFleet(workers(string(scenario)))
		a.wait(10 * time.Minute)
		var history string
		for _, record := range must(a.ec2.DescribeFleetHistory(t.Context(), &ec2.DescribeFleetHistoryInput{FleetId: &id, StartTime: &start})).HistoryRecords {
			history += *record.EventInformation.EventSubType + " "
		}
		assert.Equal(t, history+"has "+subType, strings.Contains(history, subType), true)
		assert.Equal(t, string(scenario)+" fulfilled", a.fleet(id).ActivityStatus == "fulfilled", scenario == awssim.SlowFleet)
	}
}

func TestInstantFleet(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	in := workers("partial-capacity")
	in.Type = "instant"
	in.TagSpecifications = []types.TagSpecification{{ResourceType: "fleet", Tags: []types.Tag{{Key: new("owner"), Value: new("me")}}}}
	out := must(a.ec2.CreateFleet(t.Context(), in))
	assert.Equal(t, "error", *out.Errors[0].ErrorCode, "InsufficientInstanceCapacity")
	assert.Equal(t, "instances", len(out.Instances[0].InstanceIds), 2)
	assert.Equal(t, "activity", a.fleet(*out.FleetId).ActivityStatus, "fulfilled")
	assert.Equal(t, "listed", len(must(a.ec2.DescribeFleets(t.Context(), nil)).Fleets), 0)
	byTag := &ec2.DescribeTagsInput{Filters: []types.Filter{{Name: new("tag:owner"), Values: []string{"me"}}}}
	assert.Equal(t, "found by tag", *must(a.ec2.DescribeTags(t.Context(), byTag)).Tags[0].ResourceId, *out.FleetId)
	wantError(t, errorOf(a.deleteFleet(*out.FleetId, false)), "UnsupportedOperation", "")
	must(a.deleteFleet(*out.FleetId, true))
	a.wait(time.Hour)
	assert.Equal(t, "state", a.fleet(*out.FleetId).FleetState, "deleted_terminating")
}

func TestCreateFleetRefusals(t *testing.T) {
	rebalance := &types.FleetSpotMaintenanceStrategiesRequest{
		CapacityRebalance: &types.FleetSpotCapacityRebalanceRequest{ReplacementStrategy: "launch", TerminationDelay: new(int32(120))},
	}
	for fragment, change := range map[string]func(*ec2.CreateFleetInput){
		"TerminationDelay": func(in *ec2.CreateFleetInput) {
			in.SpotOptions = &types.SpotOptionsRequest{MaintenanceStrategies: rebalance}
		},
		"type instant": func(in *ec2.CreateFleetInput) {
			in.SpotOptions = &types.SpotOptionsRequest{SingleInstanceType: new(true)}
		},
		"type maintain":  func(in *ec2.CreateFleetInput) { in.Type, in.ReplaceUnhealthyInstances = "request", new(true) },
		"Version":        func(in *ec2.CreateFleetInput) { in.LaunchTemplateConfigs[0].LaunchTemplateSpecification.Version = nil },
		"does not exist": func(in *ec2.CreateFleetInput) { *in = *workers("missing-one") },
		"ValidUntil":     func(in *ec2.CreateFleetInput) { in.ValidUntil = new(time.Unix(1, 0)) },
		"DryRun":         func(in *ec2.CreateFleetInput) { in.DryRun = new(true) },
		"InstancePoolsToUseCount": func(in *ec2.CreateFleetInput) {
			in.SpotOptions = &types.SpotOptionsRequest{AllocationStrategy: "diversified", InstancePoolsToUseCount: new(int32(1))}
		},
	} {
		a := newAccount(t, awssim.Options{})
		in := workers("workers")
		change(in)
		if _, err := a.ec2.CreateFleet(t.Context(), in); err == nil || !strings.Contains(err.Error(), fragment) || len(a.Fleets()) > 0 {
			t.Errorf("got %v, want a refusal with %q", err, fragment)
		}
	}
}
