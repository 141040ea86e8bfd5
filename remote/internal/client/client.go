// Package client makes the calls of one session to a Spark Connect server.
package client

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/google/uuid"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/protobuf/proto"

	"github.com/glintdf/glint/remote/internal/pb"
)

const (
	service = "/spark.connect.SparkConnectService/"
	// farewellTime bounds the calls that tell the server to let go of something.
	farewellTime = 10 * time.Second
	// window is how far the server may send ahead of a slow reader. Left alone, gRPC grows it to 16 MiB and beyond.
	window = 8 << 20
	// pingTime is how often a silent server is asked whether it lives. gRPC servers drop clients that ask more often.
	pingTime = 5 * time.Minute
)

// A Client is one session on a server. It is safe for concurrent use.
type Client struct {
	address address
	conn    *grpc.ClientConn
	session string
	user    *pb.User
	// serverSession goes with each call, so that a server that has restarted, and so lost the session's options and
	// views, refuses it.
	serverSession *string
	farewells     sync.WaitGroup
}

// Dial starts a session on the server that a connection string names.
func Dial(ctx context.Context, connection string) (*Client, error) {
	a, err := parseAddress(connection)
	if err != nil {
		return nil, err
	}
	transport := insecure.NewCredentials()
	if a.tls {
		transport = credentials.NewTLS(nil)
	}
	c := &Client{address: a, session: uuid.NewString(), user: &pb.User{Id: cmp.Or(a.user, "glint")}}
	c.conn, err = grpc.NewClient("passthrough:///"+a.hostPort, grpc.WithTransportCredentials(transport), grpc.WithPerRPCCredentials(a),
		grpc.WithUserAgent("glint"), grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingTime}), grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, c.describe(ctx, err)
	}
	response, err := c.configure(ctx, &pb.ConfigRequest_Operation{Set: &pb.ConfigRequest_Set{}})
	if err != nil {
		return nil, errors.Join(err, c.conn.Close())
	}
	c.serverSession = &response.ServerSession
	return c, nil
}

// IsPrivate reports whether what is sent is hidden from the network: by TLS, or by staying on this machine.
func (c *Client) IsPrivate() bool { return c.address.tls || c.address.isLoopback }

// Close ends the session, once no call is running. A server that cannot be told drops the session when it expires.
func (c *Client) Close() error {
	c.farewells.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), farewellTime)
	defer cancel()
	_ = c.call(ctx, "ReleaseSession", &pb.ReleaseSessionRequest{Session: c.session, User: c.user}, &pb.Empty{})
	return c.conn.Close()
}

func (c *Client) call(ctx context.Context, method string, request, response proto.Message) error {
	return c.describe(ctx, c.conn.Invoke(ctx, service+method, request, response))
}

// Set gives one of the session's options a value.
func (c *Client) Set(ctx context.Context, key, value string) error {
	_, err := c.configure(ctx, &pb.ConfigRequest_Operation{Set: &pb.ConfigRequest_Set{Pairs: []*pb.ConfigRequest_Pair{{Key: key, Value: &value}}}})
	return err
}

// Unset returns an option to its default.
func (c *Client) Unset(ctx context.Context, key string) error {
	_, err := c.configure(ctx, &pb.ConfigRequest_Operation{Unset: &pb.ConfigRequest_Unset{Keys: []string{key}}})
	return err
}

func (c *Client) configure(ctx context.Context, operation *pb.ConfigRequest_Operation) (*pb.ConfigResponse, error) {
	response := &pb.ConfigResponse{}
	request := &pb.ConfigRequest{Session: c.session, User: c.user, ServerSession: c.serverSession, Operation: operation}
	return response, c.call(ctx, "Config", request, response)
}

// Analyze asks about a plan without running it. It fills in the request's session.
func (c *Client) Analyze(ctx context.Context, request *pb.AnalyzeRequest) (*pb.AnalyzeResponse, error) {
	request.Session, request.User, request.ServerSession = c.session, c.user, c.serverSession
	response := &pb.AnalyzeResponse{}
	return response, c.call(ctx, "AnalyzePlan", request, response)
}
