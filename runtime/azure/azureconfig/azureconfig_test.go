package azureconfig_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"

	"github.com/facetgen/facet/runtime/azure"
	"github.com/facetgen/facet/runtime/azure/azureconfig"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Dial makes no call, so none of these reaches anything.
func TestRefusedSettings(t *testing.T) {
	for _, c := range []struct {
		settings, want    string
		strict, forbidden bool
	}{
		{settings: `{"clientId": "id", "clientSecret": "hush"}`, want: "must be set together"},
		{settings: `{"accessToken": "hush", "clientSecret": "hush"}`, want: "either"},
		{settings: `{"accessToken": "hush", "endpoint": "http://example.invalid"}`, want: "https"},
		{settings: `{"accessToken": "hush", "environment": "moon"}`, want: "environment"},
		{settings: `{}`, want: "own identity", strict: true, forbidden: true},
		{settings: `{"accessToken": "hush", "endpoint": "http://127.0.0.1:1"}`, want: "endpoint", strict: true, forbidden: true},
	} {
		_, err := azureconfig.Dial(t.Context(), resource.MustJSON(c.settings), lifecycle.ConnectOptions{NoAmbient: c.strict, NoEndpoint: c.strict})
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") || errors.Is(err, lifecycle.ErrForbidden) != c.forbidden {
			t.Errorf("%s: got %v, want an error with %q and no secret", c.settings, err, c.want)
		}
	}
}

func TestEnvironmentIsAmbient(t *testing.T) {
	t.Setenv("AZURE_SUBSCRIPTION_ID", "from-env")
	for noAmbient, want := range map[bool]string{false: "from-env", true: ""} {
		conn, err := azureconfig.Dial(t.Context(), resource.MustJSON(`{"accessToken": "t"}`), lifecycle.ConnectOptions{NoAmbient: noAmbient})
		if err != nil || conn.Config.(azure.Config).SubscriptionID != want {
			t.Errorf("NoAmbient %t: got %v and %v, want subscription %q", noAmbient, conn, err, want)
		}
	}
}

func ExampleDial() {
	settings := resource.MustJSON(`{"environment": "china", "tenantId": "tenant", "clientId": "client", "clientSecret": "secret"}`)
	conn, err := azureconfig.Dial(context.Background(), settings, lifecycle.ConnectOptions{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(conn.Config.(azure.Config).Options.Cloud.Services[cloud.ResourceManager].Endpoint)
	// Output: https://management.chinacloudapi.cn
}
