package bucket

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/smithy-go"

	"github.com/puzzlemill/puzzlemill/puzzle/inputerr"
)

var (
	// ErrConflict says that the object is not the one that a request expected.
	ErrConflict = errors.New("another program has changed it")

	// ErrUnavailable says that the same request may succeed later.
	ErrUnavailable = errors.New("is unavailable")
)

// explain rewrites a request's error. It never repeats the server's own message, which may quote a key or a token.
func (b *Bucket) explain(ctx context.Context, err error) error {
	if err == nil {
		b.answered.Store(true)
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, localDisk := errors.AsType[*fs.PathError](err); localDisk {
		return err
	}
	response, ok := errors.AsType[*awshttp.ResponseError](err)
	if !ok || response.HTTPStatusCode() < http.StatusMultipleChoices { // no answer, or one that broke off
		if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
			return b.wrongSetting("%s is not trusted (%v); set AWS_CA_BUNDLE to its authority's certificate", b.server, untrusted.Err)
		}
		return fmt.Errorf("%s %w (%w)", b.server, ErrUnavailable, innermost(err))
	}
	status := response.HTTPStatusCode()
	code := http.StatusText(status)
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		code = refusal.ErrorCode()
	}
	switch {
	case code == "NoSuchBucket":
		return b.wrongSetting("%s has no bucket %s; create it, or check its name and AWS_ENDPOINT_URL", b.server, b.name)
	case code == "NoSuchKey":
		b.answered.Store(true)
		return fs.ErrNotExist
	case status == http.StatusNotFound:
		// A proxy answers so while its server is away. Taking that for a missing ledger would start a new one.
		return fmt.Errorf("%s %w (a 404 that does not say NoSuchKey, as from a proxy)", b.server, ErrUnavailable)
	case status == http.StatusPreconditionFailed:
		return ErrConflict
	case status == http.StatusMovedPermanently, code == "AuthorizationHeaderMalformed", code == "IllegalLocationConstraintException":
		return b.wrongSetting("the bucket %s is not in the region %s; set AWS_REGION to its own", b.name, b.client.Options().Region)
	case code == "RequestTimeTooSkewed":
		return fmt.Errorf("this machine's clock is far from that of %s; set it right", b.server)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, code == "ExpiredToken", code == "InvalidToken":
		return b.wrongSetting("%s refused the credentials (%s); check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, and their rights to the bucket %s",
			b.server, code, b.name)
	case passing(status, code):
		b.reached.Store(true)
		return fmt.Errorf("%s %w (%d %s)", b.server, ErrUnavailable, status, code)
	}
	return fmt.Errorf("%s refused the request (%d %s)", b.server, status, code)
}

// passing reports whether an answer asks for the request to be made again.
func passing(status int, code string) bool {
	if status == http.StatusConflict {
		// S3 says this when two writes meet, whichever wins. SeaweedFS also says it when a file and a folder share a name.
		return !strings.HasPrefix(code, "ExistingObject")
	}
	serverFault := status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	return serverFault || status == http.StatusTooManyRequests || code == "RequestTimeout"
}

// explainCredentials rewrites the error of a source of credentials. It is an input error only if there is no source, or
// the source refuses. Any other failure may pass, and must not tell a scheduler to give up.
func (b *Bucket) explainCredentials(source aws.CredentialsProvider, err error) error {
	type answer interface {
		error
		HTTPStatusCode() int
	}
	status := 0
	if answered, ok := errors.AsType[answer](err); ok {
		status = answered.HTTPStatusCode()
	}
	if _, ok := errors.AsType[*processcreds.ProviderError](err); ok {
		err = errors.New("credential_process failed") // the SDK quotes the program's output, secrets and all
	}
	// With nothing else set, the SDK asks for the machine's role, which most machines do not have.
	noSource := aws.IsCredentialsProvider(source, (*ec2rolecreds.Provider)(nil)) && !passing(status, "")
	if noSource || status == http.StatusUnauthorized || status == http.StatusForbidden {
		return inputerr.Inputf("there are no credentials for %s; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE (%w)", b.server, err)
	}
	return fmt.Errorf("cannot fetch the credentials for %s (%w); run the same command again, and check their source if this goes on", b.server, err)
}

// wrongSetting returns an input error, unless these settings have worked before: a token that expires in mid-run is a
// failure, which running again mends.
func (b *Bucket) wrongSetting(format string, args ...any) error {
	if b.answered.Load() {
		return fmt.Errorf(format, args...)
	}
	return inputerr.Inputf(format, args...)
}

// innermost leaves out the SDK's account of the request, which has its whole URL.
func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
