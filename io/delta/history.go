package delta

import (
	"context"
	"time"

	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// commitAt describes a version. As the protocol says, its time is that of its file, unless the table records one.
func (l *log) commitAt(ctx context.Context, version int64) (table.Commit, error) {
	commit := table.Commit{Version: version, Time: l.commits[version].ModTime.Truncate(time.Millisecond)}
	err := eachAction(ctx, l.deltaTable, l.commits[version], func(_ int, action *infoAction) error {
		info := action.CommitInfo
		if info == nil {
			return nil
		}
		if info.InCommitTimestamp != nil {
			commit.Time = time.UnixMilli(*info.InCommitTimestamp)
		}
		commit.Operation, commit.Parameters = valueOr(info.Operation), string(info.OperationParameters)
		return nil
	})
	return commit, err
}

func valueOr(text *string) string {
	if text == nil {
		return ""
	}
	return *text
}

// History implements table.Versioned.
func (t *deltaTable) History(ctx context.Context) (history []table.Commit, _ error) {
	l, err := t.listLog(ctx)
	if err != nil {
		return nil, err
	}
	for _, version := range l.newestFirst() {
		commit, err := l.commitAt(ctx, version)
		if err != nil {
			return nil, err
		}
		history = append(history, commit)
	}
	return history, nil
}

func (l *log) versionAt(ctx context.Context, at table.At) (int64, error) {
	switch {
	case at.IsNow():
		return l.latest, nil
	case at.Version != nil:
		return *at.Version, nil
	case at.Ref != "":
		return 0, sqlerr.New(sqlerr.InvalidOptions, "A Delta table's version is a number, and %q is not.", at.Ref)
	}
	for _, version := range l.newestFirst() {
		if commit, err := l.commitAt(ctx, version); err != nil || !commit.Time.After(at.Time) {
			return version, err
		}
	}
	return 0, sqlerr.New("DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "The table %s has no commit from %v or before.", l.location, at.Time.UTC())
}
