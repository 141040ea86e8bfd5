package memory

import "context"

type accountKey struct{}

// WithAccount returns a context through which sources and sinks, which know no pool, can reserve.
func WithAccount(ctx context.Context, a *Account) context.Context {
	return context.WithValue(ctx, accountKey{}, a)
}

// AccountOf returns the context's account, or nil.
func AccountOf(ctx context.Context) *Account {
	a, _ := ctx.Value(accountKey{}).(*Account)
	return a
}

// Pinned is bytes that cannot be spilled. The zero value counts against no limit.
type Pinned struct{ reservation *Reservation }

// Pin opens an empty reservation in the context's account, if it has one. It lasts as long as the account's scope.
func Pin(ctx context.Context) Pinned {
	if a := AccountOf(ctx); a != nil {
		return Pinned{a.Reserve(nil)}
	}
	return Pinned{}
}

// Resize is [Reservation.Resize].
func (p Pinned) Resize(bytes int64) error {
	if p.reservation == nil {
		return nil
	}
	return p.reservation.Resize(bytes)
}

// Release ends the reservation early.
func (p Pinned) Release() {
	if p.reservation != nil {
		p.reservation.Release()
	}
}
