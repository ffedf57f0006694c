package model

// Binding ties a resource to a driver.
type Binding struct {
	Driver string // "aws-sdk", "cloudcontrol" or "azure-arm"
}
