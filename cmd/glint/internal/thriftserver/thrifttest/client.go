// Package thrifttest is a small HiveServer2 client, for tests.
package thrifttest

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"
	hs2 "github.com/beltran/gohive/hiveserver"
)

// A Client is one connection, with one session.
type Client struct {
	*hs2.TCLIServiceClient
	net.Conn
	Session *hs2.TSessionHandle
}

// Greeting returns what a client sends to sign in.
func Greeting(user, password string) (greeting []byte) {
	for i, payload := range []string{"PLAIN", "\x00" + user + "\x00" + password} {
		greeting = append(binary.BigEndian.AppendUint32(append(greeting, byte(1+i)), uint32(len(payload))), payload...)
	}
	return greeting
}

// Dial connects to an address as the user "tester".
func Dial(ctx context.Context, address, password string) (*Client, error) {
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return Open(ctx, socket, password, nil)
}

// Open signs in on a socket, and opens a session. It closes the socket if it fails.
func Open(ctx context.Context, socket net.Conn, password string, configuration map[string]string) (_ *Client, err error) {
	defer func() {
		if err != nil {
			err = errors.Join(err, socket.Close())
		}
	}()
	if _, err := socket.Write(Greeting("tester", password)); err != nil {
		return nil, err
	}
	const complete = 5
	var reply [5]byte
	if _, err := io.ReadFull(socket, reply[:]); err != nil || reply[0] != complete {
		reason, _ := io.ReadAll(socket)
		return nil, errors.Join(err, fmt.Errorf("not signed in: %s", reason))
	}
	settings := &thrift.TConfiguration{MaxFrameSize: 100 << 20}
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewTFramedTransportConf(thrift.NewStreamTransportRW(socket), settings), settings)
	c := &Client{TCLIServiceClient: hs2.NewTCLIServiceClient(thrift.NewTStandardClient(protocol, protocol)), Conn: socket}
	opened, err := Check(c.OpenSession(ctx, &hs2.TOpenSessionReq{
		ClientProtocol: hs2.TProtocolVersion_HIVE_CLI_SERVICE_PROTOCOL_V10, Configuration: configuration,
	}))
	if err != nil {
		return nil, err
	}
	c.Session = opened.SessionHandle
	return c, nil
}

// Check turns a response's status into an error.
func Check[Response interface{ GetStatus() *hs2.TStatus }](response Response, err error) (Response, error) {
	if err == nil && response.GetStatus().StatusCode != hs2.TStatusCode_SUCCESS_STATUS {
		err = fmt.Errorf("%s (%s)", response.GetStatus().GetErrorMessage(), response.GetStatus().GetSqlState())
	}
	return response, err
}

// Start submits a statement without waiting for it.
func (c *Client) Start(ctx context.Context, sql string) (*hs2.TOperationHandle, error) {
	started, err := Check(c.ExecuteStatement(ctx, &hs2.TExecuteStatementReq{SessionHandle: c.Session, Statement: sql, RunAsync: true}))
	if err != nil {
		return nil, err
	}
	return started.OperationHandle, nil
}

// Query runs a statement, and returns what All does.
func (c *Client) Query(ctx context.Context, sql string) (string, error) {
	op, err := c.Start(ctx, sql)
	if err != nil {
		return "", err
	}
	return c.All(ctx, op)
}

// All returns an operation's remaining rows, one to a line, and closes it.
func (c *Client) All(ctx context.Context, op *hs2.TOperationHandle) (string, error) {
	var rows []string
	for {
		page, err := c.Fetch(ctx, op, 1000)
		if rows = append(rows, page...); len(page) == 0 {
			_, closeErr := Check(c.CloseOperation(ctx, &hs2.TCloseOperationReq{OperationHandle: op}))
			return strings.Join(rows, "\n"), errors.Join(err, closeErr)
		}
	}
}

// Fetch returns up to n rows, with | between their values.
func (c *Client) Fetch(ctx context.Context, op *hs2.TOperationHandle, n int64) (rows []string, err error) {
	page, err := Check(c.FetchResults(ctx, &hs2.TFetchResultsReq{OperationHandle: op, MaxRows: n}))
	if err != nil {
		return nil, err
	}
	rows = cells(page.Results.Columns[0])
	for _, column := range page.Results.Columns[1:] {
		for i, cell := range cells(column) {
			rows[i] += "|" + cell
		}
	}
	return rows, nil
}

func cells(c *hs2.TColumn) []string {
	switch {
	case c.BoolVal != nil:
		return printed(c.BoolVal.Values, c.BoolVal.Nulls)
	case c.ByteVal != nil:
		return printed(c.ByteVal.Values, c.ByteVal.Nulls)
	case c.I16Val != nil:
		return printed(c.I16Val.Values, c.I16Val.Nulls)
	case c.I32Val != nil:
		return printed(c.I32Val.Values, c.I32Val.Nulls)
	case c.I64Val != nil:
		return printed(c.I64Val.Values, c.I64Val.Nulls)
	case c.DoubleVal != nil:
		return printed(c.DoubleVal.Values, c.DoubleVal.Nulls)
	case c.BinaryVal != nil:
		return printed(c.BinaryVal.Values, c.BinaryVal.Nulls)
	default:
		return printed(c.StringVal.Values, c.StringVal.Nulls)
	}
}

func printed[T any](values []T, nulls []byte) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		if texts[i] = fmt.Sprint(value); nulls[i/8]>>(i%8)&1 == 1 {
			texts[i] = "NULL"
		}
	}
	return texts
}
