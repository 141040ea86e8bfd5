package files

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
)

// An output is a new file that need not stay open between writes, so that a
// write to many partitions uses few descriptors.
type output struct {
	root *os.Root
	path string
	file *os.File
}

func (o *output) fullPath() string { return filepath.Join(o.root.Name(), o.path) }

func (o *output) open() (err error) {
	if o.file == nil {
		o.file, err = o.root.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	}
	return err
}

func (o *output) Write(p []byte) (int, error) {
	if err := o.open(); err != nil {
		return 0, err
	}
	n, err := o.file.Write(p)
	if n >= 256<<10 {
		startWriteback(o.file)
	}
	return n, err
}

// Pause closes the file until the next write.
func (o *output) Pause() error {
	if o.file == nil {
		return nil
	}
	defer func() { o.file = nil }()
	return o.file.Close()
}

// sync waits until the file is on the disk, and closes it.
func (o *output) sync() error {
	if err := o.Pause(); err != nil {
		return err
	}
	file, err := o.root.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o666) // Windows syncs no file that is open for appending.
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// pieces writes an object to a local file, and sends that off whenever it is full.
type pieces struct {
	upload Upload
	name   string
	out    *output
	sent   int
	size   int64 // of the local file
}

func (p *pieces) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		if room := p.upload.PieceSize(p.sent) - p.size; room == 0 {
			err = p.send()
		} else if err = p.out.open(); err == nil {
			var n int
			n, err = p.out.file.Write(data[written:][:min(room, int64(len(data)-written))])
			written += n
			p.size += int64(n)
		}
	}
	return written, err
}

func (p *pieces) send() error {
	full := p.out.fullPath() + "." + strconv.Itoa(p.sent)
	if err := errors.Join(p.out.Pause(), os.Rename(p.out.fullPath(), full)); err != nil {
		return err
	}
	p.sent++
	p.size = 0
	return p.upload.Send(p.name, full)
}
