// Command peer is a provider with no resources, on the plugin packages of Pulumi's SDK.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
)

type empty struct{ plugin.UnimplementedProvider }

func (*empty) GetPluginInfo(context.Context) (plugin.PluginInfo, error) {
	return plugin.PluginInfo{Version: &semver.Version{Major: 1}}, nil
}

func main() {
	served, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Init: func(server *grpc.Server) error {
		rpc.RegisterResourceProviderServer(server, plugin.NewProviderServer(&empty{}))
		return nil
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(served.Port)
	log.Fatal(<-served.Done)
}
