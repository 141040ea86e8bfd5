package engine

import (
	"context"

	"github.com/glintdf/glint/frame/engine/activity"
)

type recordKey struct{}

// Track shows all that runs under the returned context as one query on the monitoring
// page, if there is one, until end is called.
func (s *Session) Track(ctx context.Context, text string) (_ context.Context, end func(error)) {
	if s.Runtime.Activity == nil {
		return ctx, func(error) {}
	}
	record := s.Runtime.Activity.Begin(s.user, text)
	return context.WithValue(ctx, recordKey{}, record), record.End
}

func recordOf(ctx context.Context) *activity.Record {
	record, _ := ctx.Value(recordKey{}).(*activity.Record)
	return record
}
