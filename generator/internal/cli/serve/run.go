package serve

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/facetgen/facet/generator/internal/cli"
)

const watchInterval = 250 * time.Millisecond

// Run serves one preview at the top, or several under their numbers, until ctx ends.
func Run(ctx context.Context, listener net.Listener, previews []cli.Preview) error {
	var watchers sync.WaitGroup
	defer watchers.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	mux := http.NewServeMux()
	for i, preview := range previews {
		prefix := ""
		if len(previews) > 1 {
			prefix = "/" + strconv.Itoa(i+1)
		}
		site := &Site{Preview: preview}
		mux.Handle(prefix+"/", http.StripPrefix(prefix, site))
		ready := make(chan struct{})
		watchers.Go(func() { site.Watch(ctx, watchInterval, func() { close(ready) }) })
		select {
		case <-ready:
		case <-ctx.Done():
			return nil
		}
		preview.Serving("http://" + listener.Addr().String() + prefix + "/")
	}
	if len(previews) > 1 {
		mux.Handle("/{$}", http.RedirectHandler("/1/", http.StatusFound))
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
