package ctl

import (
	"context"
	"errors"
	"io"
)

// interruptible lets Ctrl-C end a read of the terminal, which no signal does once it is caught.
type interruptible struct {
	ctx context.Context
	in  io.Reader
}

func (r interruptible) Read(p []byte) (int, error) {
	type result struct {
		data []byte
		err  error
	}
	done := make(chan result, 1)
	go func() {
		data := make([]byte, len(p)) // a read that is given up must not write to p
		n, err := r.in.Read(data)
		done <- result{data[:n], err}
	}()
	select {
	case <-r.ctx.Done():
		return 0, errors.New("interrupted")
	case read := <-done:
		return copy(p, read.data), read.err
	}
}
