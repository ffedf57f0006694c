package openapi

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/facetgen/facet/internal/source"
	"github.com/facetgen/facet/internal/source/emit"
)

// server returns the provider's `api` key.
func (d *description) server() *emit.Node {
	endpoint, basePath := d.address()
	if strings.ContainsAny(basePath, "{}?# \t\r\n\f") {
		d.note(d.provider.Name, "/servers", "the base path %s is not fixed; make it a part of the endpoint", basePath)
		basePath = ""
	}
	if basePath = strings.Trim(basePath, "/"); basePath != "" {
		basePath = "/" + basePath
	}
	return emit.Block().Text("driver", "http").Text("endpoint", endpoint).Text("basePath", basePath).Add("token", d.tokenScheme())
}

// hostInURL finds the host of an address, and passes over any credentials before it.
var hostInURL = regexp.MustCompile(`^(?:[^/]*//)?(?:[^/]*@)?([^/]*)`)

// noteAddresses reports each address of the description that the schema does not hold.
func (d *description) noteAddresses() {
	const advice = "is not carried over; name your server in the setting `endpoint`, or for all users under `api.endpoint` in a layer's provider.yaml"
	if endpoint, _ := d.address(); endpoint != "" {
		return
	}
	if host := d.root.Get("host").String(); host != "" {
		d.note(d.provider.Name, "/host", "the host %s %s", host, advice)
	}
	for i, server := range d.root.Get("servers").List() {
		address := server.Get("url").String()
		if host := hostInURL.FindStringSubmatch(address)[1]; strings.Contains(address, "//") || isHost(host) {
			d.note(d.provider.Name, "/servers/"+strconv.Itoa(i), "the host %s %s", host, advice)
		}
	}
}

// isHost tells whether an address without a scheme starts with a host, or with its path.
func isHost(first string) bool { return strings.ContainsAny(first, ".:{") || first == "localhost" }

var publicHost = regexp.MustCompile(`^([a-z0-9-]+\.)+[a-z]{2,}$`)

// address returns an endpoint only if the description has one public address with TLS, since any
// other is most likely a sample, to which no credentials should go.
func (d *description) address() (endpoint, basePath string) {
	address := d.root.Get("basePath").String()
	if host := d.root.Get("host").String(); slices.Contains(d.root.Get("schemes").Strings(), "https") && host != "" {
		address = "https://" + host + address
	}
	servers := d.root.Get("servers").List()
	isFixed := len(servers) < 2
	if len(servers) > 0 {
		address = placeholder.ReplaceAllStringFunc(servers[0].Get("url").String(), func(name string) string {
			isFixed = false
			return cmp.Or(servers[0].Get("variables", name[1:len(name)-1], "default").String(), name)
		})
	}
	if _, rest, ok := strings.Cut(address, "//"); ok {
		_, basePath, _ = strings.Cut(rest, "/")
	} else if strings.HasPrefix(address, "/") {
		basePath = address
	} else if first, rest, _ := strings.Cut(address, "/"); isHost(first) {
		basePath = rest
	} else {
		basePath = address
	}
	parsed, err := url.Parse(address)
	if err == nil && isFixed && parsed.Scheme == "https" && publicHost.MatchString(parsed.Host) && !strings.Contains(parsed.Host, "example") {
		endpoint = "https://" + parsed.Host
	}
	return endpoint, basePath
}

var (
	headerName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)
	// prefixInProse finds the word that a description puts before the token: "token" or `Bearer <key>`.
	prefixInProse = regexp.MustCompile("(?i)(?:[\"'`]|Authorization: )(bearer|token|apikey|api-key)(?:[\"'`]| )")
	secondFactor  = regexp.MustCompile(`(?i)otp|sudo|csrf|xsrf|user|email`)
)

// tokenScheme chooses among the declared schemes the one that a token is most likely for. It
// returns nil for a bearer token.
func (d *description) tokenScheme() *emit.Node {
	const none = 9
	var chosen *emit.Node
	best := none
	for entry := range cmp.Or(d.root.Get("securityDefinitions"), d.root.Get("components", "securitySchemes")).All() {
		if order, token := schemeOf(d.follow(entry.Value)); order > 0 && order < best {
			best, chosen = order, token
		}
	}
	return chosen
}

// schemeOf returns 0 for a scheme that takes no token, and else a lower number for a better one.
func schemeOf(scheme *source.Node) (int, *emit.Node) {
	name, in, word := scheme.Get("name").String(), scheme.Get("in").String(), scheme.Get("scheme").String()
	switch kind := scheme.Get("type").String(); {
	case kind == "http" && strings.EqualFold(word, "bearer"):
		return 1, nil
	case kind == "http" && headerName.MatchString(word) && !slices.Contains([]string{"basic", "digest"}, strings.ToLower(word)):
		return 2, emit.Map().Text("header", "Authorization").Text("prefix", word+" ")
	case kind == "oauth2", kind == "openIdConnect":
		return 4, nil
	case kind != "apiKey" || !headerName.MatchString(name) || secondFactor.MatchString(name) && !strings.Contains(strings.ToLower(name), "token"):
		return 0, nil
	case in == "query":
		return 5, emit.Map().Text("query", name)
	case in == "cookie":
		return 6, emit.Map().Text("header", "Cookie").Text("prefix", name+"=")
	case !strings.EqualFold(name, "Authorization"):
		return 3, emit.Map().Text("header", name)
	}
	token := emit.Map().Text("header", "Authorization")
	if match := prefixInProse.FindStringSubmatch(scheme.Get("description").String()); match != nil {
		token.Text("prefix", match[1]+" ")
	}
	return 2, token
}
