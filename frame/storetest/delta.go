package storetest

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/frame"
	_ "github.com/glintdf/glint/io/delta" // Its commits stand on a store's conditional writes.
)

// A counter is a Delta table whose sum shows a commit that was lost, or made twice.
type counter struct {
	*site
	table string
}

func (s *site) newCounter(name string) counter {
	c := counter{s, "delta.`" + s.url(name) + "`"}
	Check(s.t, s.Exec(s.t.Context(), "CREATE TABLE "+c.table+" USING delta PARTITIONED BY (k) TBLPROPERTIES (delta.checkpointInterval = 2) "+
		"AS SELECT 0 AS n, 'a é+/' AS k"))
	return c
}

func (c counter) add(session *frame.Session, amount int) error {
	return session.Exec(c.t.Context(), fmt.Sprintf("UPDATE %s SET n = n + %d", c.table, amount))
}

func (c counter) value() *frame.DataFrame { return c.SQL("SELECT n FROM " + c.table) }

// namesCommit looks at the whole URL, since Google has an upload's name in the query.
func namesCommit(r *http.Request) bool {
	return strings.Contains(r.URL.String(), "_delta_log") && strings.Contains(r.URL.String(), ".json")
}

func isCommit(r *http.Request) bool { return isChange(r) && namesCommit(r) }

func testADeltaTablesLife(t *testing.T, s *site) {
	c := s.newCounter("t")
	for range 3 {
		Check(t, c.add(s.Session, 1))
	}
	s.want(s.SQL("SELECT * FROM "+c.table+" VERSION AS OF 2"), "[[2 a é+/]]")
	Check(t, s.Exec(t.Context(), "RESTORE "+c.table+" VERSION AS OF 1"))
	Check(t, s.Exec(t.Context(), "ALTER TABLE "+c.table+" SET TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours')"))
	s.want(s.SQL("VACUUM "+c.table), "[[3]]")
	WantError(t, s.Range(0, 1).Write().Mode(frame.Overwrite).Parquet(t.Context(), s.url("t/")), "Delta Lake")
	s.want(s.Read().Delta(s.alias("t")), "[[1 a é+/]]")
}

func testDeltaWritersTakeTurns(t *testing.T, s *site) {
	const writers, rounds = 3, 3
	c := s.newCounter("t")
	var group errgroup.Group
	for range writers {
		group.Go(func() (err error) {
			for i := 0; i < rounds && err == nil; i++ {
				err = c.add(s.Session, 1)
			}
			return err
		})
	}
	Check(t, group.Wait())
	s.want(c.value(), fmt.Sprintf("[[%d]]", writers*rounds))
}

func testAListingMayMissANewDeltaCommit(t *testing.T, s *site) {
	c := s.newCounter("t")
	commit := func(version int) error {
		return s.tryPut(fmt.Sprintf("t/_delta_log/%020d.json", version), `{"commitInfo":{}}`)
	}
	Check(t, commit(2))
	appear := sync.OnceValue(func() error { return commit(1) })
	s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		answer := httptest.NewRecorder()
		s.proxy.ServeHTTP(answer, r)
		if isListing(r) && strings.Contains(answer.Body.String(), "02.json") {
			_ = appear() // The query fails without it.
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w)
		return true
	})
	s.want(c.value(), "[[0]]")
}

func testADeltaCommitFollowsARivals(t *testing.T, s *site) {
	c, rival := s.newCounter("t"), s.directSession()
	overtake := sync.OnceValue(func() error { return c.add(rival, 10) })
	s.setIntercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if isCommit(r) {
			_ = overtake() // It is checked below.
		}
		return false
	})
	Check(t, c.add(s.Session, 1))
	Check(t, overtake())
	s.want(c.value(), "[[11]]")
}

func testADeltaCommitWhoseAnswerIsLostIsMadeOnce(t *testing.T, s *site) {
	c, rival := s.newCounter("t"), s.directSession()
	for i, canLook := range []bool{true, false} {
		var commits atomic.Int64
		s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
			switch {
			case isCommit(r) && commits.Add(1) == 1:
				s.proxy.ServeHTTP(httptest.NewRecorder(), r)
				if err := c.add(rival, 10); err != nil {
					t.Error(err)
				}
			case canLook || commits.Load() != 2 || !namesCommit(r) || isChange(r) || rangeOf(r) != "":
				return false
			}
			s.store.Refuse(w, http.StatusGatewayTimeout, "Timeout")
			return true
		})
		if err := c.add(s.Session, 1); canLook {
			Check(t, err)
		} else {
			WantError(t, err, "not known whether")
		}
		s.setIntercept(nil)
		s.want(c.value(), fmt.Sprintf("[[%d]]", 11*(i+1)))
	}
}

func testADeltaCommitIsAllOrNothingWhicheverRequestFails(t *testing.T, s *site) {
	for _, killed := range []bool{false, true} {
		for failing, reached := int64(1), true; reached; failing++ {
			c := s.newCounter(fmt.Sprint(killed, failing))
			Check(t, c.add(s.Session, 1)) // The next commit writes a checkpoint too.
			changes := s.failChange(failing, killed)
			want := "[[111]]"
			if c.add(s.Session, 10) != nil {
				want = "[[101]]"
			}
			s.setIntercept(nil)
			reached = changes.Load() >= failing
			Check(t, c.add(s.Session, 100))
			s.want(c.value(), want)
		}
	}
}
