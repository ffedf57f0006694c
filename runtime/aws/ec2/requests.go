package ec2

import (
	"context"
	"errors"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/smithy-go"

	"github.com/facetgen/facet/runtime/aws"
	"github.com/facetgen/facet/runtime/aws/internal/evidence"
	"github.com/facetgen/facet/runtime/internal/ability"
)

const (
	capacityField = "targetCapacitySpecification"
	templateField = "launchTemplateConfig"
	totalField    = "totalTargetCapacity"
	onDemandField = "onDemandTargetCapacity"
	spotField     = "spotTargetCapacity"
	excessField   = "excessCapacityTerminationPolicy"
)

// CreateFleet hands the waiter the launch errors that an instant fleet reports in a successful response.
func CreateFleet(
	ctx context.Context, call aws.Call[*ec2.Client, types.FleetData],
	in *ec2.CreateFleetInput, send aws.Send[ec2.CreateFleetInput, ec2.CreateFleetOutput],
) (*ec2.CreateFleetOutput, error) {
	// EC2 refuses a tag specification without tags.
	in.TagSpecifications = slices.DeleteFunc(in.TagSpecifications, func(spec types.TagSpecification) bool { return len(spec.Tags) == 0 })
	out, err := send(ctx, in)
	if err == nil && len(out.Errors) > 0 {
		call.Result.Cursor = evidence.WriteCursor(cursor{Errors: createErrors(out.Errors)})
	}
	return out, err
}

// ModifyFleet cuts the request down to what EC2 lets change.
func ModifyFleet(
	ctx context.Context, call aws.Call[*ec2.Client, types.FleetData],
	in *ec2.ModifyFleetInput, send aws.Send[ec2.ModifyFleetInput, ec2.ModifyFleetOutput],
) (*ec2.ModifyFleetOutput, error) {
	if !isMaintained(call.Live) {
		return &ec2.ModifyFleetOutput{}, nil // only force gets here, and there is nothing to redeploy
	}
	target := func(field string, wanted bool) *int32 {
		if value := call.Spec.Get(capacityField, field); wanted && value.IsSet() {
			return new(int32(value.AsInt()))
		}
		return nil
	}
	// The total is needed each time. An unchanged part may be EC2's own sum, and exceed a lower total.
	in.TargetCapacitySpecification = &types.TargetCapacitySpecificationRequest{
		TotalTargetCapacity:    target(totalField, true),
		OnDemandTargetCapacity: target(onDemandField, call.Changed(capacityField, onDemandField)),
		SpotTargetCapacity:     target(spotField, call.Changed(capacityField, spotField)),
	}
	// Whether a missing policy means the present one or the default is not documented, and the default terminates instances.
	if in.ExcessCapacityTerminationPolicy == "" && call.Live.ExcessCapacityTerminationPolicy == types.FleetExcessCapacityTerminationPolicyNoTermination {
		in.ExcessCapacityTerminationPolicy = call.Live.ExcessCapacityTerminationPolicy
	}
	for _, config := range in.LaunchTemplateConfigs {
		// One of the two was filled in from the live fleet.
		if template := config.LaunchTemplateSpecification; template != nil && template.LaunchTemplateId != nil && template.LaunchTemplateName != nil {
			if call.Changed(templateField, "launchTemplateSpecification", "launchTemplateName") {
				template.LaunchTemplateId = nil
			} else {
				template.LaunchTemplateName = nil
			}
		}
	}
	out, err := send(ctx, in)
	if err == nil && out.Return != nil && !*out.Return {
		return nil, errors.New("EC2 did not take the change to the fleet, and gave no reason")
	}
	isFull := sdk.ToFloat64(call.Live.FulfilledCapacity) >= call.Spec.Get(capacityField, totalField).AsNumber()-tolerance
	if err == nil && isFull && (call.Changed(templateField) || call.Changed(templatesField)) {
		ability.Warn(ctx, "The fleet has its capacity, so it launches nothing with the changed launch template now, and its instances stay as they are. "+
			"A fault such as a bad image shows only at its next launch. To find out now, raise the target or replace the fleet.")
	}
	return out, err
}

// DeleteFleets turns the failure that a successful response may hold into an error.
func DeleteFleets(
	ctx context.Context, call aws.Call[*ec2.Client, types.FleetData],
	in *ec2.DeleteFleetsInput, send aws.Send[ec2.DeleteFleetsInput, ec2.DeleteFleetsOutput],
) (*ec2.DeleteFleetsOutput, error) {
	in.TerminateInstances = new(sdk.ToBool(in.TerminateInstances) || call.Live.Type == types.FleetTypeInstant)
	out, err := send(ctx, in)
	if err != nil {
		return nil, err
	}
	for _, failure := range out.UnsuccessfulFleetDeletions {
		if failure.Error == nil {
			return nil, errors.New("EC2 did not delete the fleet, and gave no reason")
		}
		if failure.Error.Code != types.DeleteFleetErrorCodeFleetIdDoesNotExist {
			return nil, &smithy.GenericAPIError{Code: string(failure.Error.Code), Message: sdk.ToString(failure.Error.Message)}
		}
	}
	return out, nil
}
