package awsconfig_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/facetgen/facet/internal/testkit/foldertest"
	"github.com/facetgen/facet/runtime/aws/awsconfig"
	"github.com/facetgen/facet/runtime/aws/awssim"
	"github.com/facetgen/facet/runtime/lifecycle"
	"github.com/facetgen/facet/runtime/resource"
)

// ambient gives the process an identity of its own, a profile, and a simulator to call.
func ambient(t *testing.T) *awssim.Server {
	server := awssim.Start(t, awssim.Options{})
	for _, pair := range server.Env() {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	file := filepath.Join(t.TempDir(), "config")
	profile := "[profile work]\nregion = eu-north-1\naws_access_key_id = profile-key\naws_secret_access_key = s\n"
	foldertest.Must(t, os.WriteFile(file, []byte(profile), 0o600))
	for name, value := range map[string]string{
		"AWS_CONFIG_FILE": file, "AWS_ACCESS_KEY_ID": "env-key", "AWS_REGION": "", "AWS_DEFAULT_REGION": "", "AWS_PROFILE": "",
	} {
		t.Setenv(name, value)
	}
	return server
}

func TestWhoCallsWhere(t *testing.T) {
	const keys = `"region":"eu-west-1\n","accessKey":"own-key\n","secretKey":"s\n"`
	for _, tc := range []struct {
		settings  string
		noAmbient bool
		want      string
	}{
		{`{"region":"us-west-2"}`, false, "env-key us-west-2"},
		{`{"profile":"work"}`, false, "profile-key eu-north-1"},
		{`{` + keys + `}`, false, "own-key eu-west-1"},
		{`{` + keys + `}`, true, "own-key eu-west-1"},
		{`{` + keys + `,"assumeRole":{"roleArn":"arn:aws:iam::123456789012:role/deploy"}}`, true, "assumed-deploy eu-west-1"},
	} {
		server := ambient(t)
		conn, err := awsconfig.Dial(t.Context(), resource.MustJSON(tc.settings), lifecycle.ConnectOptions{NoAmbient: tc.noAmbient})
		if err != nil || len(server.Calls()) > 0 {
			t.Fatalf("%s: %v, after %d calls", tc.settings, err, len(server.Calls()))
		}
		if _, err := sts.NewFromConfig(conn.Config.(aws.Config)).GetCallerIdentity(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
		last := server.Calls()[len(server.Calls())-1]
		if got := last.AccessKey + " " + last.Region; got != tc.want || conn.Settings.Get("region").AsString() != last.Region {
			t.Errorf("%s: got %s with settings %v, want %s", tc.settings, got, conn.Settings, tc.want)
		}
	}
}

func TestAnEndpointGoesBeforeTheEnvironments(t *testing.T) {
	other := ambient(t)
	t.Setenv("AWS_ENDPOINT_URL_STS", other.URL)
	server := awssim.Start(t, awssim.Options{})
	conn, err := awsconfig.Dial(t.Context(), resource.MustJSON(`{"region":"us-east-1","endpoint":"`+server.URL+`"}`), lifecycle.ConnectOptions{})
	foldertest.Must(t, err)
	if _, err := sts.NewFromConfig(conn.Config.(aws.Config)).GetCallerIdentity(t.Context(), nil); err != nil || len(server.Calls()) != 1 {
		t.Errorf("%v, after %d calls", err, len(server.Calls()))
	}
}

func TestRefusals(t *testing.T) {
	ambient(t)
	const keys = `"accessKey":"k","secretKey":"hunter2"`
	tenant := lifecycle.ConnectOptions{NoAmbient: true, NoEndpoint: true}
	for settings, want := range map[string]string{
		`{"region":"us-east-1"}`: "own identity is not allowed",
		`{"region":"us-east-1","assumeRole":{"roleArn":"arn:aws:iam::1:role/r"}}`: "own identity is not allowed",
		`{"profile":"work",` + keys + `}`:                                         "profile is not allowed",
		`{"endpoint":"http://127.0.0.1:1",` + keys + `}`:                          "endpoint is not allowed",
		`{"region":"hunter2.test/",` + keys + `}`:                                 "region must be",
		`{"endpoint":"127.0.0.1:1",` + keys + `}`:                                 "must be a URL",
		`{"secretKey":"hunter2"}`:                                                 "together",
		`{` + keys + `}`:                                                          "no AWS region",
	} {
		_, err := awsconfig.Dial(t.Context(), resource.MustJSON(settings), tenant)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") ||
			errors.Is(err, lifecycle.ErrForbidden) != strings.HasSuffix(want, "not allowed") {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func ExampleDial() {
	settings := resource.MustJSON(`{"region": "eu-west-1", "accessKey": "key", "secretKey": "secret", "defaultTags": {"team": "web"}}`)
	conn, err := awsconfig.Dial(context.Background(), settings, lifecycle.ConnectOptions{NoAmbient: true})
	fmt.Println(conn.Config.(aws.Config).Region, conn.DefaultTags, err)
	// Output: eu-west-1 map[team:web] <nil>
}
