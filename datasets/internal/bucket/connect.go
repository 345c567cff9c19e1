package bucket

import (
	"cmp"
	"context"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

// connected holds a Bucket for each name and environment, so that a run's many files share connections and credentials.
var connected sync.Map

// TestClient takes the place of the network, if it is set. A fake clock cannot be used with real connections.
var TestClient s3.HTTPClient

// Connect returns a bucket as the usual AWS settings describe it. It makes no request to the bucket.
func Connect(ctx context.Context, name string) (*Bucket, error) {
	settings := slices.DeleteFunc(os.Environ(), func(setting string) bool { return !strings.HasPrefix(setting, "AWS_") })
	key := strings.Join(append(settings, name), "\x00")
	if b, ok := connected.Load(key); ok {
		return b.(*Bucket), nil
	}
	b, err := connect(ctx, name)
	if err == nil {
		connected.Store(key, b)
	}
	return b, cmp.Or(ctx.Err(), err)
}

func connect(ctx context.Context, name string) (*Bucket, error) {
	settings, err := config.LoadDefaultConfig(ctx,
		config.WithDefaultRegion("us-east-1"),
		config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(limitSilence)),
		// By default the SDK sends a checksum in a trailer over HTTPS, which several servers reject. Put sends Content-MD5.
		config.WithRequestChecksumCalculation(aws.RequestChecksumCalculationWhenRequired),
		// A run's own hashes say which file is damaged. The SDK's would look like a broken connection.
		config.WithResponseChecksumValidation(aws.ResponseChecksumValidationWhenRequired))
	if err != nil {
		return nil, inputerr.Inputf("the AWS settings cannot be used: %w", err)
	}
	b := &Bucket{name: name, server: "Amazon S3"}
	b.client = s3.NewFromConfig(settings, func(o *s3.Options) {
		o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0
		o.UsePathStyle = o.BaseEndpoint != nil // other servers seldom have a host name for each bucket
		o.HTTPClient = cmp.Or(TestClient, o.HTTPClient)
	})
	if endpoint := b.client.Options().BaseEndpoint; endpoint != nil {
		address, err := url.Parse(*endpoint)
		if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return nil, inputerr.Inputf("AWS_ENDPOINT_URL must start with https:// or http://, as in http://127.0.0.1:8333")
		}
		b.server = address.Scheme + "://" + address.Host
	}
	if _, err := settings.Credentials.Retrieve(ctx); err != nil {
		return nil, b.explainCredentials(settings.Credentials, err)
	}
	return b, nil
}

// maxSilence is how long a connection may carry nothing in either direction. The SDK's own read timeout would also end
// an upload that is merely slow.
const maxSilence = 20 * time.Second

func limitSilence(transport *http.Transport) {
	dialer := net.Dialer{Timeout: maxSilence}
	transport.IdleConnTimeout = maxSilence / 2
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialer.DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return timedConn{conn}, nil
	}
}

// A timedConn puts off its deadline at each read and write. Setting one fails only if the call after it will.
type timedConn struct{ net.Conn }

func (c timedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(maxSilence))
	return c.Conn.Read(p)
}

func (c timedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(maxSilence))
	return c.Conn.Write(p)
}
