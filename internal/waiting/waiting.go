// Package waiting lets code that runs on a query's worker say that it is about to block, on a client,
// the network or memory. The scheduler then runs other work in its place:
//
//	defer waiting.Begin(ctx)()
//	response, err := client.Do(request)
//
// The scheduler also notices a worker that blocks without saying so, but only after a delay.
package waiting

import "context"

// An Observer is told of the waits under a context. It is safe for concurrent use.
type Observer interface {
	BeginWait()
	EndWait()
}

type observerKey struct{}

// Observe returns a context whose waits are reported to observer.
func Observe(ctx context.Context, observer Observer) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

// Begin reports a wait that lasts until end is called.
func Begin(ctx context.Context) (end func()) {
	observer, ok := ctx.Value(observerKey{}).(Observer)
	if !ok {
		return func() {}
	}
	observer.BeginWait()
	return observer.EndWait
}
