package webui

import (
	"runtime/metrics"
	"slices"
	"strconv"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/monitor/internal/history"
)

// A state is all that the page shows at one moment.
type state struct {
	Counts  map[history.State]int `json:"counts"`
	Queries []history.Query       `json:"queries"`
	// Selected is nil if the page names no query, or one that is forgotten.
	Selected *history.Query `json:"selected"`
	Cached   []cached       `json:"cached"`
	Memory   memoryUse      `json:"memory"`
}

type cached struct {
	Name     string `json:"name"`
	Rows     int64  `json:"rows"`
	InMemory int64  `json:"inMemory"`
	OnDisk   int64  `json:"onDisk"`
}

type memoryUse struct {
	Reserved int64 `json:"reserved"`
	Limit    int64 `json:"limit"`
	Process  int64 `json:"process"`
}

// state lists the queries in a state, or all for "". It describes the one with the given id in full or, without an id, the first.
func (p *Page) state(listed history.State, id string) state {
	sessions := p.openSessions()
	s := state{Counts: p.log.Totals().Counts, Queries: p.log.Summaries(listed), Cached: cachedOf(sessions), Memory: memoryOf(sessions)}
	if selected, err := strconv.ParseInt(id, 10, 64); err == nil {
		s.Selected = p.log.Find(selected)
	} else if len(s.Queries) > 0 {
		s.Selected = p.log.Find(s.Queries[0].ID)
	}
	return s
}

// openSessions forgets those that have closed.
func (p *Page) openSessions() []*engine.Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions = slices.DeleteFunc(p.sessions, (*engine.Session).IsClosed)
	return slices.Clone(p.sessions)
}

func cachedOf(sessions []*engine.Session) []cached {
	tables := []cached{}
	for _, s := range sessions {
		for _, entry := range s.Runtime.Cache.Entries() {
			usage := entry.Usage()
			tables = append(tables, cached{entry.Name, usage.Rows, usage.InMemory, usage.OnDisk})
		}
	}
	return tables
}

// memoryOf counts a limit once, however many sessions share it.
func memoryOf(sessions []*engine.Session) memoryUse {
	use := memoryUse{Process: processBytes()}
	counted := map[*memory.Pool]bool{}
	for _, s := range sessions {
		if pool := s.Pool(); !counted[pool] {
			counted[pool] = true
			use.Reserved += pool.Used()
			use.Limit += config.MemoryLimit.Get(s.Settings())
		}
	}
	return use
}

// processBytes returns what Go has taken from the system and not given back.
func processBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
