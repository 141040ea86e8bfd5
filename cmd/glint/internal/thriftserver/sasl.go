package thriftserver

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/glintdf/glint/internal/endpoint"
)

// The status bytes of Thrift's SASL negotiation. Each is followed by a frame.
const (
	saslStart    = 1
	saslOK       = 2
	saslBad      = 3
	saslComplete = 5
)

// Limits on what a client sends at once.
const (
	largestGreeting = 4 << 10
	largestCall     = 16 << 20
)

// signIn negotiates SASL PLAIN (RFC 4616), and returns the user's name.
func signIn(client io.ReadWriter, security endpoint.Security) (user string, err error) {
	if user, err = checkCredentials(client, security); err != nil {
		_ = writeSASL(client, saslBad, err.Error()) // the client may have left
		return "", err
	}
	return user, writeSASL(client, saslComplete, "")
}

func checkCredentials(client io.Reader, security endpoint.Security) (user string, err error) {
	mechanism, err := readSASL(client, saslStart)
	if err != nil {
		return "", err
	}
	// Both messages are read before any refusal, since unread bytes would reset the connection.
	response, err := readSASL(client, saslOK, saslComplete)
	switch parts := strings.Split(response, "\x00"); {
	case err != nil:
		return "", err
	case mechanism != "PLAIN":
		return "", fmt.Errorf("the SASL mechanism must be PLAIN, not %q", mechanism)
	case len(parts) != 3:
		return "", errors.New("the SASL PLAIN response is malformed")
	case !security.Admits(parts[2]):
		return "", errors.New("the password is wrong")
	default:
		return parts[1], nil
	}
}

func readSASL(client io.Reader, statuses ...byte) (string, error) {
	var status [1]byte
	if _, err := io.ReadFull(client, status[:]); err != nil {
		return "", err
	}
	if !bytes.Contains(statuses, status[:]) {
		return "", errors.New("the client does not speak SASL: use the binary transport, without noSasl, and TLS only if the server has it")
	}
	payload, err := readFrame(client, largestGreeting)
	return payload.String(), err
}

func writeSASL(client io.Writer, status byte, payload string) error {
	_, err := client.Write(append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(payload))), payload...))
	return err
}

// readFrame reads bytes that follow their count. Its buffer grows only as they arrive.
func readFrame(client io.Reader, largest uint32) (*bytes.Buffer, error) {
	var size uint32
	frame := new(bytes.Buffer)
	if err := binary.Read(client, binary.BigEndian, &size); err != nil {
		return frame, err
	}
	if size > largest {
		return frame, fmt.Errorf("a frame of %d bytes is over the limit of %d", size, largest)
	}
	_, err := io.CopyN(frame, client, int64(size))
	return frame, err
}
