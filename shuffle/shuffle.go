// Package shuffle moves rows between partitions, and to disk when memory is short. It is the one way in
// which joins, aggregates, sorts and windows do either.
//
//	s := shuffle.New(account, shuffle.Options{Types: types, Partitions: 64})
//	w := s.NewWriter()              // one for each worker
//	err := w.Write(a, batch, ids)   // many times
//	err = w.Close()
//	err = s.Partition(7).Each(use)  // once every writer has closed
//	s.Partition(7).Release()
//
// A writer packs rows into blocks, which are columnar and hold no pointers. Blocks stay in memory
// until the pool asks for it back, which it may do at any time, even while they are being read. They
// are then compressed, checksummed and appended to their writer's one data file.
package shuffle

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
)

// Options describe a shuffle.
type Options struct {
	Types      []*columnar.Type
	Partitions int
	// Order, if not empty, makes each partition read back sorted.
	Order []rowkey.Order
	// Combine, if set along with Order, reduces the rows that share a key to one.
	Combine Combiner
}

// A Combiner reduces sorted rows to one row for each group, in order and with the same columns. Group g
// is rows starts[g] to starts[g+1]-1. It runs concurrently, and again on its own results.
type Combiner func(a *columnar.Arena, sorted *columnar.Batch, starts []int32) (*columnar.Batch, error)

// A Strategy names the way in which writers bring a partition's rows together.
type Strategy string

// The strategies.
const (
	Bypass     Strategy = "bypass"     // rows go straight to an open block for each partition
	Serialized Strategy = "serialized" // rows wait in pages, and packed pointers to them are sorted by partition
	Sort       Strategy = "sort"       // rows wait in pages, are sorted by partition and key, and merge when read
)

// Strategy returns the strategy of a shuffle with these options.
func (o Options) Strategy(settings *config.Settings) Strategy {
	switch {
	case len(o.Order) > 0 || o.Partitions >= 1<<partitionBits:
		return Sort
	case o.Partitions <= config.BypassMergeThreshold.Get(settings):
		return Bypass
	default:
		return Serialized
	}
}

// Bounds on the size of blocks. Large ones make full batches and few system calls; small ones let many
// be open at once.
const (
	minBlockBytes = 4 << 10
	maxBlockBytes = 256 << 10
	// The blocks that all workers have open take a sixteenth of the pool, and at most mostOpenBytes. Rather
	// than be smaller than goodBlockBytes, they take up to a quarter.
	goodBlockBytes = 32 << 10
	mostOpenBytes  = 64 << 20
	// leastOpenBlocks keeps the blocks of a shuffle with few partitions small enough to spill finely.
	leastOpenBlocks = 8
)

// A Shuffle holds rows by partition. It is safe for concurrent use.
type Shuffle struct {
	options     Options
	account     *memory.Account
	settings    *config.Settings
	layout      *layout
	codec       codec
	compression compressionPolicy
	blockBytes  int
	runs        atomic.Int32   // numbers the sorted runs
	fetches     sync.WaitGroup // reads ahead that are under way
	withdraw    func()         // from the scope's cleanups

	mu         sync.Mutex
	tasks      []*task
	partitions map[int]*Section
	closeErr   error
}

// New returns an empty shuffle. It closes with the account's scope, if not before.
func New(account *memory.Account, options Options) *Shuffle {
	scope := account.Scope()
	settings := scope.Settings()
	s := &Shuffle{
		options: options, account: account, settings: settings,
		layout:     newLayout(options.Types),
		codec:      codecs[config.CompressionCodec.Get(settings)],
		partitions: map[int]*Section{},
	}
	openBlocks := max(leastOpenBlocks, min(options.Partitions, config.BypassMergeThreshold.Get(settings)))
	s.blockBytes = blockBytes(scope.Capacity(), int64(openBlocks*config.Threads.Get(settings)))
	s.withdraw = scope.OnClose(s.Close)
	return s
}

func blockBytes(capacity, open int64) int {
	usual := min(maxBlockBytes, min(capacity/16, mostOpenBytes)/open)
	return int(max(minBlockBytes, usual, min(goodBlockBytes, capacity/4/open)))
}

// Partitions returns the number of partitions.
func (s *Shuffle) Partitions() int { return s.options.Partitions }

// Partition returns the rows that closed writers have sent to a partition: writer by writer, each in the
// order written, unless the shuffle has an Order.
func (s *Shuffle) Partition(id int) Section {
	s.mu.Lock()
	defer s.mu.Unlock()
	if section := s.partitions[id]; section != nil {
		return *section
	}
	return Section{shuffle: s}
}

// Occupied returns the partitions that have rows, in order.
func (s *Shuffle) Occupied() []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.partitions))
}

// All returns the rows of every partition, in order of partition. The shuffle must have no Order.
func (s *Shuffle) All() Section {
	all := Section{shuffle: s}
	for _, id := range s.Occupied() {
		all.add(s.Partition(id).pieces...)
	}
	return all
}

// Coalesced returns every partition's rows, joining neighbours for as long as they stay within the
// given rows and LoadBytes. The shuffle must have no Order.
func (s *Shuffle) Coalesced(rows, bytes int64) []Section {
	var sections []Section
	for _, id := range s.Occupied() {
		next, last := s.Partition(id), len(sections)-1
		if last < 0 || sections[last].Rows+next.Rows > rows || sections[last].LoadBytes()+next.LoadBytes() > bytes {
			sections, last = append(sections, Section{shuffle: s}), last+1
		}
		sections[last].add(next.pieces...)
	}
	return sections
}

// trim keeps an arena that has held many rows from going on holding memory that nobody has reserved.
func (s *Shuffle) trim(a *columnar.Arena) { a.Trim(s.account.Scope().KeptScratch()) }

// publish makes a closed writer's pieces readable.
func (s *Shuffle) publish(pieces []*piece) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range pieces {
		section := s.partitions[p.partition]
		if section == nil {
			section = &Section{shuffle: s}
			s.partitions[p.partition] = section
		}
		section.add(p)
	}
}

// Close frees the shuffle's memory and files. Its writers and readers must no longer be in use.
func (s *Shuffle) Close() error {
	s.mu.Lock()
	tasks := s.tasks
	s.tasks = nil
	clear(s.partitions)
	s.mu.Unlock()
	s.withdraw()
	s.fetches.Wait()
	for _, t := range tasks {
		s.closeTask(t)
	}
	err := s.closeErr
	s.closeErr = nil
	return err
}

// OccupiedIn returns the partitions that have rows in any of the shuffles, in order.
func OccupiedIn(shuffles ...*Shuffle) []int {
	var partitions []int
	for _, s := range shuffles {
		partitions = append(partitions, s.Occupied()...)
	}
	slices.Sort(partitions)
	return slices.Compact(partitions)
}

// closeTask keeps its error for Close to report.
func (s *Shuffle) closeTask(t *task) {
	err := t.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeErr = errors.Join(s.closeErr, err)
}
