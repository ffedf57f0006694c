package docs_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"go.yaml.in/yaml/v3"

	"github.com/facetgen/facet/e2e/internal/harness"
)

// tab is a page in a headless Chromium of its own.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// oneBrowser keeps the memory of a test run down.
var oneBrowser sync.Mutex

// openTab starts a browser that can reach only loopback. An error in a page's script fails the test.
func openTab(t testing.TB, url string) tab {
	t.Helper()
	oneBrowser.Lock()
	t.Cleanup(oneBrowser.Unlock)
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(harness.Tool(t, "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1400, 900), chromedp.WSURLReadTimeout(harness.Patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	page := tab{t, ctx}
	page.do(chromedp.Navigate("about:blank"))
	page.failOnScriptErrors()
	page.do(chromedp.Navigate(url))
	return page
}

func (b tab) failOnScriptErrors() {
	harness.Must(b.t, chromedp.Listen(b.ctx, func(event any) {
		if thrown, ok := event.(*runtime.EventExceptionThrown); ok {
			b.t.Errorf("a script failed: %+v", thrown.ExceptionDetails.Exception)
		}
	}))
}

func (b tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	harness.Must(b.t, chromedp.Do(b.ctx, steps...))
}

func (b tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// text returns an expression's value as a string.
func (b tab) text(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	harness.Must(b.t, err)
	return value
}

// await waits until an expression's value contains want. The page may load again meanwhile.
func (b tab) await(expression, want string) {
	b.t.Helper()
	harness.Must(b.t, harness.Poll(func() error {
		value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
		if err == nil && !strings.Contains(value, want) {
			err = fmt.Errorf("%s is %.300q, want %q in it", expression, value, want)
		}
		return err
	}))
}

// screenshot saves the window into the folder that FACET_SCREENSHOTS names, if it is set.
func (b tab) screenshot(name string) {
	b.t.Helper()
	if dir := os.Getenv("FACET_SCREENSHOTS"); dir != "" {
		image, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		harness.Must(b.t, err)
		harness.Write(b.t, filepath.Join(dir, name+".png"), string(image))
	}
}

// serveAt serves a folder under a base path, and returns the URL of that.
func serveAt(t testing.TB, dir, base string) string {
	t.Helper()
	server := httptest.NewServer(http.StripPrefix(base, http.FileServer(http.Dir(dir))))
	t.Cleanup(server.Close)
	return server.URL + base
}

// shown is the text that a reader sees.
const shown = `document.querySelector("main").innerText`

// switchesLanguage goes through the languages on the ECS service's Pulumi page.
func (b tab) switchesLanguage() {
	b.t.Helper()
	// For each: a line of code, a property, a type and a name in prose.
	languages := map[string][]string{
		"typescript": {"new facet_aws.ecs.Service(", "forceNewDeployment", "ServiceLoadBalancer[]", "ECS uses iamRole to"},
		"python":     {"import pulumi_facet_aws", "force_new_deployment", "Sequence[ServiceLoadBalancerArgs]", "ECS uses iam_role to"},
		"go":         {"ecs.NewService(ctx", "ForceNewDeployment", "[]ServiceLoadBalancerArgs", "ECS uses IamRole to"},
		"csharp":     {"Deployment.RunAsync", "ForceNewDeployment", "Union<string, ServiceLaunchType>", "ECS uses IamRole to"},
		"java":       {"ServiceArgs.builder()", "forceNewDeployment", "Either<String, ServiceLaunchType>", "ECS uses iamRole to"},
		"yaml":       {"runtime: yaml", "forceNewDeployment", "List<ServiceLoadBalancer>", "ECS uses iamRole to"},
	}
	for _, id := range []string{"yaml", "typescript", "go", "csharp", "java", "python"} {
		b.click(`.facet-chooser button[value="` + id + `"]`)
		b.await("document.documentElement.dataset.facetLanguage", id)
		text := b.text(shown)
		for _, phrases := range languages {
			for i, phrase := range phrases {
				if got, want := strings.Contains(text, phrase), phrase == languages[id][i]; got != want {
					b.t.Errorf("in %s, showing %q is %v", id, phrase, got)
				}
			}
		}
	}
	b.do(chromedp.Navigate("about:blank"), chromedp.Navigate(b.text("location.href")))
	b.await(`document.querySelector('.facet-chooser [aria-pressed="true"]')?.value`, "python")
	b.await(shown, "ECS uses iam_role to")
}

// keepsTextAsText checks a page of lambda.Text, which has its hostile prose three times.
func (b tab) keepsTextAsText(url string) {
	b.t.Helper()
	var schema struct{ Description string }
	harness.Must(b.t, yaml.Unmarshal([]byte(harness.Read(b.t, fixture("odd", "text.yaml"))), &schema))
	b.do(chromedp.Navigate(url))
	text := b.text(shown)
	for paragraph := range strings.SplitSeq(strings.NewReplacer("`", "", "$${", "${").Replace(strings.TrimSpace(schema.Description)), "\n\n") {
		if count := strings.Count(text, paragraph); count < 3 {
			b.t.Errorf("%s shows %q %d times:\n%s", url, paragraph, count, text)
			return
		}
	}
	harness.WantText(b.t, text, "Note: <i>A</i> | {{< title >}}", "`a` | {{< b >}}", "^`a`|<b>$", "Text | with <marks> {{< . >}} #", "<A>|{{< B >}}", "A <b>preview</b>.")
	const markup = `[...document.querySelectorAll('main :is(b, i, del, img, hr, sup, script:not([id]), [href^="javascript"])')].filter(e => !e.closest("nav") && !/__md_|__tabbed/.test(e.text)).map(e => e.outerHTML)`
	if found := b.text(markup); found != "" || b.text("document.title") == "run" {
		b.t.Errorf("%s has markup from a description: %s", url, found)
	}
}
