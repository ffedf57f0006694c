//go:build linux

package pulumi_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/facetgen/facet/e2e/internal/harness"
	"github.com/facetgen/facet/e2e/internal/pulumitest"
	"github.com/facetgen/facet/runtime/aws/awssim"
)

// BenchmarkProvider times a plugin from its start to its first answer. The peer
// is a provider with no resources on the plugin packages of Pulumi's SDK: the
// least that one written the usual way can cost.
func BenchmarkProvider(b *testing.B) {
	peer := filepath.Join(b.TempDir(), "peer")
	harness.Run(b, ".", nil, "go", "build", "-ldflags=-w", "-o", peer, "./testdata/peer")

	for _, plugin := range [][2]string{{"facet-aws", pulumitest.AWS(b)}, {"empty-peer", peer}} {
		b.Run(plugin[0], func(b *testing.B) {
			var peak float64
			for b.Loop() {
				running := pulumitest.StartPlugin(b, plugin[1])
				_, err := running.GetPluginInfo(b.Context(), &emptypb.Empty{})
				harness.Must(b, err)
				peak = peakMiB(b, running.Process)
				running.Stop()
			}
			file, err := os.Stat(plugin[1])
			harness.Must(b, err)
			b.ReportMetric(float64(file.Size())/1e6, "MB-binary")
			b.ReportMetric(peak, "MiB-peak")
		})
	}
}

// BenchmarkProviderAtWork records the memory of one process that creates 100 services.
func BenchmarkProviderAtWork(b *testing.B) {
	var peak float64
	for b.Loop() {
		sim := awssim.Start(b, awssim.Options{Speed: awssim.Instant})
		running := pulumitest.StartPlugin(b, pulumitest.AWS(b), sim.Env()...)
		_, err := running.Configure(b.Context(), &rpc.ConfigureRequest{})
		harness.Must(b, err)
		done := make(chan error)
		for i := range 100 {
			inputs, err := structpb.NewStruct(map[string]any{"name": fmt.Sprint("web", i), "taskDefinition": "web:1", "waitForSteadyState": true})
			harness.Must(b, err)
			go func() {
				_, err := running.Create(b.Context(), &rpc.CreateRequest{Urn: fmt.Sprint(serviceURN, i), Properties: inputs})
				done <- err
			}()
		}
		for range 100 {
			harness.Must(b, <-done)
		}
		peak = peakMiB(b, running.Process)
		running.Stop()
	}
	b.ReportMetric(peak, "MiB-peak")
}

func peakMiB(b *testing.B, process *os.Process) float64 {
	_, rest, _ := strings.Cut(harness.Read(b, fmt.Sprintf("/proc/%d/status", process.Pid)), "VmHWM:")
	var kib float64
	_, err := fmt.Sscan(rest, &kib)
	harness.Must(b, err)
	return kib / 1024
}
