package thriftserver

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"syscall"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/sqlerr"
)

// signInTimeout is how long a stranger can hold a socket.
const signInTimeout = 10 * time.Second

// farewellTime is how long a draining server waits for a client's next call, such as the one that closes its session.
const farewellTime = time.Second

// The stubs would poll the transport during each call. Here a reader notices a hang-up.
func init() { thrift.ServerConnectivityCheckInterval = 0 }

// A connection is one client's state, which only its calls touch. It implements hs2.TCLIService.
type connection struct {
	*Server
	user       string
	sessions   map[handle]*session
	operations map[handle]*operation
}

func (s *Server) newConnection(user string) *connection {
	return &connection{Server: s, user: user, sessions: map[handle]*session{}, operations: map[handle]*operation{}}
}

// converse serves a socket, and returns what ended that.
func (s *Server) converse(ctx context.Context, socket net.Conn) (err error) {
	defer sqlerr.Recover(&err)
	ctx, hangUp := context.WithCancelCause(ctx)
	defer hangUp(nil)
	context.AfterFunc(ctx, func() { _ = socket.Close() })

	late := time.AfterFunc(signInTimeout, func() { hangUp(nil) })
	user, err := signIn(socket, s.Security)
	if late.Stop(); err != nil {
		return err
	}
	c := s.newConnection(user)
	defer c.close()
	// Reading goes on during a call, so that a client that leaves has its statement cancelled.
	calls := make(chan *bytes.Buffer)
	go func() {
		for ctx.Err() == nil {
			call, err := readFrame(socket, largestCall)
			if err != nil {
				hangUp(err)
				return
			}
			select {
			case calls <- call:
			case <-ctx.Done():
			}
		}
	}()
	return c.answerAll(ctx, calls, socket)
}

func (c *connection) answerAll(ctx context.Context, calls <-chan *bytes.Buffer, socket net.Conn) error {
	processor := hs2.NewTCLIServiceProcessor(c)
	draining, quiet := c.Draining, c.IdleTimeout
	for {
		select {
		case <-draining:
			draining, quiet = nil, farewellTime
		case call := <-calls:
			reply, err := answer(ctx, processor, call)
			if err != nil {
				return err
			}
			if err := socket.SetWriteDeadline(time.Now().Add(c.IdleTimeout)); err != nil {
				return err
			}
			if _, err := socket.Write(reply); err != nil {
				return err
			}
		case <-time.After(quiet):
			if c.isDraining() && c.hasDeliveredAll() {
				return nil
			}
			if !c.isDraining() && !c.isBusy() {
				return fmt.Errorf("it was idle for %v", c.IdleTimeout)
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// answer returns the frame that replies to a call, or an error if the call is malformed.
func answer(ctx context.Context, processor thrift.TProcessor, call *bytes.Buffer) (_ []byte, err error) {
	defer sqlerr.Recover(&err) // The stubs pass on a request that is missing as nil.
	const header = 4
	settings := &thrift.TConfiguration{MaxMessageSize: largestCall, TBinaryStrictRead: new(true)}
	reply := bytes.NewBuffer(make([]byte, header))
	_, failure := processor.Process(ctx,
		boundedProtocol{thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: call}, settings)},
		thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: reply}, settings))
	refusal, ok := errors.AsType[thrift.TApplicationException](failure)
	if failure != nil && (!ok || refusal.TypeId() != thrift.UNKNOWN_METHOD) {
		return nil, errors.New("a call is malformed: " + failure.Error()) // not wrapped: its EOF is no hang-up
	}
	binary.BigEndian.PutUint32(reply.Bytes(), uint32(reply.Len()-header))
	return reply.Bytes(), nil
}

// A boundedProtocol refuses long lists and maps, which the stubs allocate before they read them.
type boundedProtocol struct{ *thrift.TBinaryProtocol }

func (p boundedProtocol) ReadListBegin(ctx context.Context) (element thrift.TType, size int, err error) {
	element, size, err = p.TBinaryProtocol.ReadListBegin(ctx)
	return element, size, checkSize(size, err)
}

func (p boundedProtocol) ReadMapBegin(ctx context.Context) (key, value thrift.TType, size int, err error) {
	key, value, size, err = p.TBinaryProtocol.ReadMapBegin(ctx)
	return key, value, size, checkSize(size, err)
}

func checkSize(size int, err error) error {
	const mostItems = 1000
	if size > mostItems {
		return fmt.Errorf("%d items are over the limit of %d", size, mostItems)
	}
	return err
}

func (c *connection) isBusy() bool {
	for _, op := range c.operations {
		if !op.isReady() {
			return true
		}
	}
	return false
}

func (c *connection) hasDeliveredAll() bool {
	for _, op := range c.operations {
		if !op.isDelivered() {
			return false
		}
	}
	return true
}

func (c *connection) close() {
	for id := range c.sessions {
		if err := c.closeSession(id, errDisconnected); err != nil {
			c.Log.Warn("cannot close a session", "cause", err)
		}
	}
}

func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, net.ErrClosed) || errors.Is(err, context.Canceled) || errors.Is(err, syscall.ECONNRESET)
}
