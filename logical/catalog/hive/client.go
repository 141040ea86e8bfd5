package hive

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/glintdf/glint/sqlerr"
)

const (
	defaultPort = "9083"
	dialTimeout = 10 * time.Second
	callTimeout = 10 * time.Minute // Hive's own
	maxDepth    = 32
)

// A client calls the first of its metastores that answers, on a new connection each time.
type client struct{ addresses []string }

func newClient(uris string) (*client, error) {
	c := &client{}
	for uri := range strings.SplitSeq(uris, ",") {
		u, err := url.Parse(strings.TrimSpace(uri))
		if err != nil || u.Scheme != "thrift" || u.Hostname() == "" {
			return nil, sqlerr.New(sqlerr.InvalidSetting, "The metastore %q is not of the form thrift://host:port.", uri)
		}
		if u.Port() == "" {
			u.Host = net.JoinHostPort(u.Hostname(), defaultPort)
		}
		c.addresses = append(c.addresses, u.Host)
	}
	return c, nil
}

// A value is any of Thrift's. What it does not hold reads as empty.
type value struct {
	text   string
	number int64
	// items are those of a list, or a map's keys and values in turn.
	items  []value
	fields map[int16]value
}

func (v value) texts() []string {
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		texts[i] = item.text
	}
	return texts
}

func (v value) pairs() map[string]string {
	pairs := map[string]string{}
	for i := 0; i+1 < len(v.items); i += 2 {
		pairs[v.items[i].text] = v.items[i+1].text
	}
	return pairs
}

// An argument writes one field of a request.
type argument struct {
	kind  thrift.TType
	write func(context.Context, thrift.TProtocol) error
}

func textArgument(s string) argument {
	return argument{thrift.STRING, func(ctx context.Context, p thrift.TProtocol) error { return p.WriteString(ctx, s) }}
}

func listArgument(texts []string) argument {
	return argument{thrift.LIST, func(ctx context.Context, p thrift.TProtocol) error {
		err := p.WriteListBegin(ctx, thrift.STRING, len(texts))
		for _, s := range texts {
			err = errors.Join(err, p.WriteString(ctx, s))
		}
		return err
	}}
}

func enumsArgument(values ...int32) argument {
	return argument{thrift.LIST, func(ctx context.Context, p thrift.TProtocol) error {
		err := p.WriteListBegin(ctx, thrift.I32, len(values))
		for _, v := range values {
			err = errors.Join(err, p.WriteI32(ctx, v))
		}
		return err
	}}
}

func structArgument(fields ...argument) argument {
	return argument{thrift.STRUCT, func(ctx context.Context, p thrift.TProtocol) (err error) {
		for i, field := range fields {
			err = errors.Join(err, p.WriteFieldBegin(ctx, "", field.kind, int16(i+1)), field.write(ctx, p))
		}
		return errors.Join(err, p.WriteFieldStop(ctx))
	}}
}

// An exchange is the request and the reply of one call, as a thrift.TStruct.
type exchange struct {
	request argument
	reply   value
}

func (e *exchange) Write(ctx context.Context, p thrift.TProtocol) error {
	return e.request.write(ctx, p)
}

func (e *exchange) Read(ctx context.Context, p thrift.TProtocol) (err error) {
	e.reply, err = readValue(ctx, p, thrift.STRUCT, 0)
	return err
}

// call returns a method's result, or nil if it throws the exception that has the field number absent.
func (c *client) call(ctx context.Context, method string, absent int16, args ...argument) (*value, error) {
	var failures error
	for _, address := range c.addresses {
		e := &exchange{request: structArgument(args...)}
		if err := e.run(ctx, address, method); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", address, err))
			continue
		}
		for id, field := range e.reply.fields {
			switch id {
			case 0:
				return &field, nil
			case absent:
				return nil, nil
			}
			return nil, sqlerr.New("METASTORE_FAILED", "The Hive metastore refused %s: %s", method, field.fields[1].text)
		}
		failures = errors.Join(failures, fmt.Errorf("%s: its reply is empty", address))
	}
	return nil, sqlerr.New("METASTORE_FAILED", "Cannot use the Hive metastore, which must take plain Thrift, without SASL or TLS: %w", failures)
}

func (e *exchange) run(ctx context.Context, address, method string) error {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	protocol := thrift.NewTBinaryProtocolConf(thrift.NewStreamTransportRW(conn), &thrift.TConfiguration{TBinaryStrictRead: new(true)})
	_, err = thrift.NewTStandardClient(protocol, protocol).Call(ctx, method, e, e)
	return err
}

func readValue(ctx context.Context, p thrift.TProtocol, kind thrift.TType, depth int) (v value, err error) {
	if depth > maxDepth {
		return v, errors.New("its reply is nested too deeply")
	}
	readItems := func(n int, kinds ...thrift.TType) {
		for i := 0; i < n*len(kinds) && err == nil; i++ {
			var item value
			item, err = readValue(ctx, p, kinds[i%len(kinds)], depth+1)
			v.items = append(v.items, item)
		}
	}
	var key, element thrift.TType
	var n int
	switch kind {
	case thrift.STRING:
		v.text, err = p.ReadString(ctx)
	case thrift.I32:
		var number int32
		number, err = p.ReadI32(ctx)
		v.number = int64(number)
	case thrift.LIST:
		element, n, err = p.ReadListBegin(ctx)
		readItems(n, element)
	case thrift.MAP:
		key, element, n, err = p.ReadMapBegin(ctx)
		readItems(n, key, element)
	case thrift.STRUCT:
		for v.fields = map[int16]value{}; err == nil; {
			var id int16
			if _, kind, id, err = p.ReadFieldBegin(ctx); kind == thrift.STOP || err != nil {
				break
			}
			v.fields[id], err = readValue(ctx, p, kind, depth+1)
		}
	default:
		err = thrift.Skip(ctx, p, kind, maxDepth-depth)
	}
	return v, err
}
