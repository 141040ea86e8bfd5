package textfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/glintdf/glint/io/files"
)

const zipMagic = "PK\x03\x04"

// onlyMember returns the one file of a zip archive. Folders, and the hidden files that desktops add, do not count.
func onlyMember(file files.File) (*zip.File, error) {
	archive, err := zip.NewReader(file, file.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked by name
		return nil, fmt.Errorf("it is a damaged zip archive: %w", err)
	}
	var members []*zip.File
	for _, member := range archive.File {
		if member.Name == "[Content_Types].xml" {
			return nil, errors.New("it is an Excel workbook or another Office file; read a workbook with the format xlsx")
		}
		if !member.FileInfo().IsDir() && !strings.HasPrefix(path.Base(member.Name), ".") {
			members = append(members, member)
		}
	}
	if len(members) != 1 {
		return nil, fmt.Errorf("it is a zip archive of %d files, and only one of a single file can be read; unpack it first", len(members))
	}
	const encrypted = 1
	if members[0].Flags&encrypted != 0 {
		return nil, errors.New("it is an encrypted zip archive; unpack it first")
	}
	return members[0], nil
}

// checkNotTar refuses the start of a tar archive, which would otherwise pass for text.
func checkNotTar(head []byte) error {
	const magicAt = 257
	if len(head) > magicAt && bytes.HasPrefix(head[magicAt:], []byte("ustar")) && bytes.IndexByte(head[:magicAt], 0) >= 0 {
		return errors.New("it is a tar archive; unpack it first")
	}
	return nil
}
