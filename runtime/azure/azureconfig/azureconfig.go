// Package azureconfig turns a provider's settings into an [azure.Config].
//
// The settings are subscriptionId, tenantId, clientId, clientSecret, accessToken,
// environment, endpoint and defaultTags. Without a secret or a token, credentials
// are found as the Azure SDK finds them, unless the caller forbids that.
package azureconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"

	"github.com/facetgen/facet/runtime/azure"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// Dial is a [lifecycle.Registry]'s Dial for Azure. Tokens are fetched at the first call, not here.
func Dial(_ context.Context, values resource.Value, opts lifecycle.ConnectOptions) (*lifecycle.Connection, error) {
	// A value that came out of a file or a Secret often ends in a newline.
	setting := func(name string) string { return strings.TrimSpace(values.Get(name).AsString()) }
	conn := &lifecycle.Connection{DefaultTags: map[string]string{}}
	for key, value := range values.Get("defaultTags").Entries() {
		conn.DefaultTags[key] = value.AsString()
	}
	cfg := azure.Config{SubscriptionID: setting("subscriptionId")}
	if cfg.SubscriptionID == "" && !opts.NoAmbient {
		cfg.SubscriptionID = os.Getenv("AZURE_SUBSCRIPTION_ID")
	}
	if !opts.Offline {
		if setting("endpoint") != "" && opts.NoEndpoint {
			return nil, fmt.Errorf("an endpoint is %w", lifecycle.ErrForbidden)
		}
		var err error
		if cfg.Options, err = clientOptions(setting("environment"), setting("endpoint")); err != nil {
			return nil, err
		}
		if cfg.Credential, err = credential(setting, azcore.ClientOptions{Cloud: cfg.Options.Cloud}, opts.NoAmbient); err != nil {
			return nil, err
		}
	}
	conn.Config = cfg
	return conn, nil
}

func clientOptions(environment, endpoint string) (*arm.ClientOptions, error) {
	clouds := map[string]cloud.Configuration{"public": cloud.AzurePublic, "usgovernment": cloud.AzureGovernment, "china": cloud.AzureChina}
	chosen, ok := clouds[cmp.Or(environment, "public")]
	if !ok {
		return nil, errors.New("environment must be public, usgovernment or china")
	}
	options := &arm.ClientOptions{}
	if endpoint != "" {
		address, err := url.Parse(endpoint)
		if err != nil || address.Host == "" || address.Scheme != "https" && (address.Scheme != "http" || !isLoopback(address.Hostname())) {
			return nil, errors.New("endpoint must be an https URL, or an http one on loopback")
		}
		audience := chosen.Services[cloud.ResourceManager].Audience
		chosen.Services = map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {Endpoint: endpoint, Audience: audience}}
		options.InsecureAllowCredentialWithHTTP = address.Scheme == "http"
	}
	options.Cloud = chosen
	return options, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

func credential(setting func(string) string, options azcore.ClientOptions, noAmbient bool) (azcore.TokenCredential, error) {
	tenant, client, secret, token := setting("tenantId"), setting("clientId"), setting("clientSecret"), setting("accessToken")
	switch {
	case token != "" && client+secret != "":
		return nil, errors.New("set either accessToken, or clientId and clientSecret")
	case token != "":
		return fixedToken(token), nil
	case client+secret != "" && (tenant == "" || client == "" || secret == ""):
		return nil, errors.New("tenantId, clientId and clientSecret must be set together")
	case secret != "":
		return azidentity.NewClientSecretCredential(tenant, client, secret, &azidentity.ClientSecretCredentialOptions{ClientOptions: options})
	case noAmbient:
		return nil, fmt.Errorf("the settings hold no credentials, and the process's own identity is %w", lifecycle.ErrForbidden)
	default:
		return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options, TenantID: tenant})
	}
}

type fixedToken string

func (t fixedToken) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return azcore.AccessToken{Token: string(t), ExpiresOn: time.Now().Add(time.Hour)}, nil
}
