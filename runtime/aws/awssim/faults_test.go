package awssim_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/facetgen/facet/internal/testkit/assert"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

func TestFaultsUseEachServicesOwnErrors(t *testing.T) {
	for kind, codes := range map[awssim.FaultKind][2]string{
		awssim.Throttle:     {"ThrottlingException", "RequestLimitExceeded"},
		awssim.ServerError:  {"ServerException", "InternalError"},
		awssim.AccessDenied: {"AccessDeniedException", "UnauthorizedOperation"},
		awssim.Refuse:       {"Custom", "Custom"},
	} {
		a := newAccount(t, awssim.Options{})
		a.Inject(awssim.Fault{Kind: kind, Code: "Custom", Times: 2})
		wantError(t, errorOf(a.ecs.CreateService(t.Context(), web("web:1"))), codes[0], "")
		wantError(t, errorOf(a.ec2.CreateFleet(t.Context(), workers("workers"))), codes[1], "")
		assert.Equal(t, "resources", len(a.Services())+len(a.Fleets()), 0)
		assert.Equal(t, "logged code", a.Calls()[0].Error, codes[0])
		a.create(web("web:1"))
	}
}

func TestLostResponseTakesEffect(t *testing.T) {
	server := awssim.Start(t, awssim.Options{})
	for i, cfg := range []ec2.Options{ec2.NewFromConfig(server.Config()).Options(), ec2.NewFromConfig(server.Simulator.Config()).Options()} {
		server.Inject(awssim.Fault{Action: "CreateFleet", Kind: awssim.LostResponse, Times: 1})
		_, err := ec2.New(cfg).CreateFleet(t.Context(), workers("workers"), func(o *ec2.Options) { o.RetryMaxAttempts = 1 })
		assert.Equal(t, "failed", err != nil, true)
		assert.Equal(t, "fleets", len(server.Fleets()), i+1)
	}
}

func TestStaleReadsShowTheStateBeforeTheLastWrite(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	a.Inject(awssim.Fault{Kind: awssim.StaleRead, Times: 3})
	a.create(web("web:1"))
	assert.Equal(t, "after create", *must(a.describe()).Failures[0].Reason, "MISSING")
	id := a.createFleet(workers("workers"))
	wantError(t, errorOf(a.ec2.DescribeFleets(t.Context(), &ec2.DescribeFleetsInput{FleetIds: []string{id}})), "InvalidFleetId.NotFound", "")
	must(a.update(ecs.UpdateServiceInput{DesiredCount: new(int32(9))}))
	assert.Equal(t, "stale count", a.service().DesiredCount, 2)
	assert.Equal(t, "fresh count", a.service().DesiredCount, 9)
}

func TestRateLimits(t *testing.T) {
	a := newAccount(t, awssim.Options{RateLimits: true})
	read := func(times int) {
		for range times {
			_, _ = a.describe()
		}
	}
	read(101)
	assert.Equal(t, "throttled past the burst", a.Counts().Throttled, 1)
	a.ResetCalls()
	a.wait(time.Second)
	read(25)
	assert.Equal(t, "a second later", a.Counts(), awssim.Counts{Reads: 25, Throttled: 5})
}

func TestHooksMayUseTheSimulator(t *testing.T) {
	a := newAccount(t, awssim.Options{})
	var seen []string
	a.Before(func(awssim.Call) awssim.FaultKind {
		if a.Count("CreateService") == 0 {
			return awssim.Throttle
		}
		return awssim.NoFault
	})
	a.After(func(call awssim.Call) { seen = append(seen, fmt.Sprint(call.Input["serviceName"], len(a.Services()))) })
	wantError(t, errorOf(a.ecs.CreateService(t.Context(), web("web:1"))), "ThrottlingException", "")
	a.create(web("web:1"))
	assert.Equal(t, "seen", fmt.Sprint(seen), "[web0 web1]")
}

func TestAssumeRole(t *testing.T) {
	client := sts.NewFromConfig(newAccount(t, awssim.Options{}).cfg)
	in := &sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::123456789012:role/deployer"), RoleSessionName: new("test")}
	assert.Equal(t, "key", *must(client.AssumeRole(t.Context(), in)).Credentials.AccessKeyId, "assumed-deployer")
	in.RoleArn = new("arn:aws:iam::123456789012:role/missing")
	wantError(t, errorOf(client.AssumeRole(t.Context(), in)), "AccessDenied", "sts:AssumeRole")
}
