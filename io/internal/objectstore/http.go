package objectstore

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"

	"time"
)

// Transport is shared by the stores whose SDK does not bring its own.
var Transport = sync.OnceValue(func() *http.Transport {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		IdleConnTimeout:     90 * time.Second,
	}
	Tune(transport)
	return transport
})

// Do makes a request, and repeats it while it is throttled or meets a server or network error.
// A body needs GetBody. The error leaves out the URL, which may hold a secret.
func Do(client *http.Client, request *http.Request, attempts int) (*http.Response, error) {
	ctx := request.Context()
	for failures := 1; ; failures++ {
		response, err := client.Do(request)
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err
		}
		if failures >= attempts || ctx.Err() != nil || !isTransient(response, err) {
			return response, err
		}
		delay := Backoff(failures)
		if response != nil {
			const longestWait = 60 // seconds
			asked, _ := strconv.Atoi(response.Header.Get("Retry-After"))
			delay = max(delay, time.Duration(min(asked, longestWait))*time.Second)
			_ = response.Body.Close()
		}
		if err := sleep(ctx, delay); err != nil {
			return nil, err
		}
		if request.GetBody != nil {
			request = request.Clone(ctx)
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func isTransient(response *http.Response, err error) bool {
	if err == nil {
		status := response.StatusCode
		return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500 && status != http.StatusNotImplemented
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return !lookup.IsNotFound
	}
	_, onNetwork := errors.AsType[net.Error](err)
	return onNetwork || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

func sleep(ctx context.Context, delay time.Duration) error {
	select {
	case <-time.After(delay):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// IsEndpoint reports whether a text is an HTTP URL with no password and no query.
func IsEndpoint(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil && u.RawQuery == ""
}
