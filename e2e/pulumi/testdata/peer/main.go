// Command peer is a provider with no resources, on Pulumi's own provider.Main.
package main

import (
	"context"
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
)

type empty struct {
	rpc.UnimplementedResourceProviderServer
}

func (empty) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func main() {
	if err := provider.Main("peer", func(*provider.HostClient) (rpc.ResourceProviderServer, error) { return empty{}, nil }); err != nil {
		log.Fatal(err)
	}
}
