package textfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	stdio "io"
	"sync"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/sqlerr"
)

// ChunkBytes is the usual size of a chunk. It stays in the second-level cache
// between being read and being parsed. Only tests change it.
var ChunkBytes = 440 << 10

// lookahead is read beyond a range, to find the end of its last line without a second call.
const lookahead = 4 << 10

// A Cut returns the length of the whole records that start data. If last is set no
// more data follows. It may overwrite [textcodec.Padding] bytes of spare capacity.
type Cut func(data []byte, last bool) (int, *textcodec.Fault)

func cutAtLine(data []byte, last bool) (int, *textcodec.Fault) {
	if last {
		return len(data), nil
	}
	return bytes.LastIndexByte(data, '\n') + 1, nil
}

// A Chunker deals out the text of a file as chunks of whole records.
//
// Where every line break ends a record, a chunk is the lines that start in a
// range of bytes, which its worker reads alone. Otherwise one worker at a time
// reads on and cuts, and only the parsing is parallel.
type Chunker struct {
	content *Content
	start   int64
	next    int64

	plain *stdio.SectionReader

	cut    Cut
	trim   Trim // or nil
	stream stdio.Reader
	carry  []byte // read, but not yet in a chunk
	ended  bool
}

// Chunker returns the chunks from an offset on. If cut is nil, records are lines.
func (c *Content) Chunker(start int64, cut Cut) *Chunker {
	k := &Chunker{content: c, start: start, next: start, cut: cut}
	if cut == nil {
		k.plain, k.cut = c.plain(), cutAtLine
	}
	return k
}

// count returns the number of chunks, or 0 if that is unknown.
func (k *Chunker) count() int {
	if k.plain == nil {
		return 0
	}
	return int((k.plain.Size()-k.start)/int64(ChunkBytes)) + 1
}

// A Chunk is whole records, in a buffer that serves one worker chunk after chunk.
type Chunk struct {
	// Data has [textcodec.Padding] bytes to spare.
	Data   []byte
	Offset int64
	// Last means that the text ends with the chunk.
	Last bool

	buffer []byte
	unread bool
}

// Malformed returns the error for a fault in one of the chunk's records.
func (c *Chunk) Malformed(fault textcodec.Fault) *Malformed {
	return &Malformed{Offset: c.Offset + int64(fault.At), Cause: fault.Cause, Tolerable: fault.Kind == textcodec.Damaged}
}

// extend lengthens the buffer by n bytes, and returns them.
func (c *Chunk) extend(n int) []byte {
	c.buffer = memory.Extend(c.buffer, n+textcodec.Padding)
	c.buffer = c.buffer[:len(c.buffer)+n]
	return c.buffer[len(c.buffer)-n:]
}

// size counts what a decoder makes of the text as about as large again.
func (c *Chunk) size() int64 { return 2 * int64(cap(c.buffer)) }

func (c *Chunk) free() {
	memory.Free(c.buffer)
	*c = Chunk{}
}

// claim makes c the next chunk, to be loaded. One worker may call it at a time.
func (k *Chunker) claim(ctx context.Context, c *Chunk) (bool, error) {
	*c = Chunk{Offset: k.next, buffer: c.buffer[:0], unread: k.plain != nil}
	if k.plain != nil {
		k.next += int64(ChunkBytes)
		return c.Offset < k.plain.Size(), ctx.Err()
	}
	if k.ended {
		return false, nil
	}
	err := k.readOn(ctx, c)
	k.ended = c.Last || err != nil
	return err == nil, err
}

func (k *Chunker) readOn(ctx context.Context, c *Chunk) (err error) {
	if k.stream == nil {
		if k.stream, err = k.content.from(ctx, k.start); err != nil {
			return err
		}
	}
	copy(c.extend(len(k.carry)), k.carry)
	for more := ChunkBytes; ; more = min(len(c.buffer), textcodec.MaxRecordBytes+1-len(c.buffer)) {
		if more <= 0 {
			return tooLong(c.Offset)
		}
		n, last, err := fill(k.stream, c.extend(more))
		if err != nil {
			return err
		}
		c.buffer, c.Last = c.buffer[:len(c.buffer)-more+n], last
		size, fault := k.cutBeforeTrailer(c.buffer, last)
		if fault != nil {
			return &Malformed{Offset: c.Offset + int64(fault.At), Cause: fault.Cause}
		}
		if size > 0 || last {
			c.Data, k.carry = c.buffer[:size], append(k.carry[:0], c.buffer[size:]...)
			k.next += int64(size)
			return nil
		}
	}
}

// ErrLongRecord is the end of the error for a record that is past the limit.
var ErrLongRecord = fmt.Errorf("longer than %d MiB, or has a quote or bracket that is never closed", textcodec.MaxRecordBytes>>20)

func tooLong(offset int64) error {
	return fmt.Errorf("the record at byte %d is %w", offset, ErrLongRecord)
}

// load reads the lines that start in a claimed range. Workers call it in parallel.
func (k *Chunker) load(c *Chunk) error {
	if !c.unread {
		return nil
	}
	c.unread = false
	// Some processors copy many times slower when the buffer is aligned a few bytes otherwise than the file's pages.
	const alignment = 64
	from, to := max((c.Offset-1)&^(alignment-1), k.start), min(c.Offset+int64(ChunkBytes), k.plain.Size())
	lastByte := int(to - from - 1)
	read := func(n int) error {
		at := from + int64(len(c.buffer))
		part := c.extend(int(min(int64(n), k.plain.Size()-at)))
		if got, err := k.plain.ReadAt(part, at); got < len(part) {
			return err
		}
		return nil
	}
	if err := read(lastByte + lookahead); err != nil {
		return err
	}
	first := 0
	if c.Offset > k.start {
		before := int(c.Offset - 1 - from)
		lineBreak := bytes.IndexByte(c.buffer[before:lastByte], '\n')
		if lineBreak < 0 {
			return nil // inside a line that an earlier chunk has
		}
		first = before + lineBreak + 1
	}
	c.Offset = from + int64(first)
	for searched := lastByte; ; {
		end := len(c.buffer)
		lineBreak := bytes.IndexByte(c.buffer[searched:], '\n')
		if lineBreak >= 0 {
			end = searched + lineBreak + 1
		}
		if c.Last = from+int64(end) == k.plain.Size(); c.Last || lineBreak >= 0 {
			c.Data = c.buffer[first:end]
			return nil
		}
		if end-lastByte > textcodec.MaxRecordBytes {
			return tooLong(from + int64(bytes.LastIndexByte(c.buffer, '\n')+1))
		}
		if err := read(min(end, textcodec.MaxRecordBytes+lastByte+1-end)); err != nil {
			return err
		}
		searched = end
	}
}

// Survey shows every chunk to one of so many workers, and returns them. Of several
// errors it returns the earliest in the file.
func Survey[Worker any](ctx context.Context, k *Chunker, threads int, newWorker func() Worker, visit func(Worker, *Chunk) error) ([]Worker, error) {
	if count := k.count(); count > 0 {
		threads = min(threads, count)
	}
	if account := memory.AccountOf(ctx); account != nil {
		// A worker's buffer may grow to some times the size of a chunk, and half the memory is left to other files.
		const chunksPerWorker = 16
		threads = int(max(1, min(int64(threads), account.Scope().Capacity()/int64(chunksPerWorker*ChunkBytes))))
	}
	s := &survey{chunker: k}
	workers := make([]Worker, threads)
	var group sync.WaitGroup
	for i := range workers {
		workers[i] = newWorker()
		group.Go(func() {
			var c Chunk
			defer c.free()
			if err := s.work(ctx, &c, func() error { return visit(workers[i], &c) }); err != nil {
				s.fail(err, c.Offset)
			}
		})
	}
	group.Wait()
	return workers, s.failure
}

// A survey stops claiming at a failure, but earlier chunks are finished and may fail too.
type survey struct {
	mu       sync.Mutex
	chunker  *Chunker
	failure  error
	failedAt int64
}

func (s *survey) work(ctx context.Context, c *Chunk, visit func() error) (err error) {
	defer sqlerr.Recover(&err)
	reserved := memory.Pin(ctx)
	defer reserved.Release()
	for {
		if claimed, err := s.claim(ctx, c); !claimed || err != nil {
			return err
		}
		if err := cmp.Or(s.chunker.load(c), reserved.Resize(c.size())); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
}

func (s *survey) claim(ctx context.Context, c *Chunk) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		return false, nil
	}
	return s.chunker.claim(ctx, c)
}

func (s *survey) fail(err error, offset int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure == nil || offset < s.failedAt {
		s.failure, s.failedAt = err, offset
	}
}
