// Package bucket makes single requests to a bucket of Amazon S3, or of a server that speaks its protocol. It is the only
// package that imports the AWS SDK. It tries nothing twice, since its caller must check a lease between tries.
package bucket

import (
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"mime"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// MaxObject is the most bytes that S3 takes in one request.
const MaxObject = 5 << 30

// A Bucket is safe for concurrent use. Its errors are plain sentences that hold no secret, and errors.Is finds
// fs.ErrNotExist, ErrConflict or ErrUnavailable in those that a caller can act on.
type Bucket struct {
	name   string
	server string // its name in messages
	client *s3.Client

	answered atomic.Bool // a request has succeeded, so the settings are right
	reached  atomic.Bool // the server has asked for a request to be made again, so at least its address is right
}

// An Object describes one version of a key's content.
type Object struct {
	ETag string
	Age  time.Duration // at least this long since it was written, by the server's clock alone
}

// Reached reports whether the server is known to be there. Until then, a failure is most likely a wrong address.
func (b *Bucket) Reached() bool { return b.answered.Load() || b.reached.Load() }

// Get copies an object's content to w.
func (b *Bucket) Get(ctx context.Context, key string, w io.Writer) (Object, error) {
	out, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key})
	if err := b.explain(ctx, err); err != nil {
		return Object{}, err
	}
	defer func() { _ = out.Body.Close() }()
	object := Object{ETag: aws.ToString(out.ETag)}
	if object.ETag == `""` {
		return Object{}, fs.ErrNotExist // SeaweedFS answers so for a folder, which must not pass for an empty file
	}
	if now, ok := awsmiddleware.GetServerTime(out.ResultMetadata); ok && out.LastModified != nil {
		object.Age = max(0, now.Sub(*out.LastModified)-time.Second) // both times are cut to whole seconds
	}
	_, err = io.Copy(w, out.Body)
	return object, b.explain(ctx, err)
}

// ETag returns the ETag of an object, or "" if there seems to be none. An answer to HEAD has no body, so a proxy's 404
// cannot be told from the server's. That is harmless to a caller that goes on to Put, which checks again.
func (b *Bucket) ETag(ctx context.Context, key string) (string, error) {
	out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	if _, missing := errors.AsType[*types.NotFound](err); missing {
		return "", nil
	}
	if err := b.explain(ctx, err); err != nil {
		return "", err
	}
	return aws.ToString(out.ETag), nil
}

// HasContent reports whether a key is known to hold some bytes. A request that fails says no, since credentials may be
// good only for what lies under the key.
func (b *Bucket) HasContent(ctx context.Context, key string) bool {
	if key == "" {
		return false
	}
	out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
	return err == nil && aws.ToInt64(out.ContentLength) > 0
}

// Put writes an object in place of the one whose ETag is old, or where there is none if old is "". It returns the new
// ETag, or ErrConflict if it finds anything else there.
func (b *Bucket) Put(ctx context.Context, key string, content io.ReadSeeker, old string) (etag string, err error) {
	sum := md5.New()
	if _, err := io.Copy(sum, content); err != nil {
		return "", err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	checksum := base64.StdEncoding.EncodeToString(sum.Sum(nil))
	in := &s3.PutObjectInput{Bucket: &b.name, Key: &key, Body: content, ContentMD5: &checksum, IfMatch: &old}
	if old == "" {
		in.IfMatch, in.IfNoneMatch = nil, new("*")
	}
	if kind := mime.TypeByExtension(path.Ext(key)); kind != "" {
		in.ContentType = &kind // so that a browser shows the report
	}
	out, err := b.client.PutObject(ctx, in)
	switch err := b.explain(ctx, err); {
	case errors.Is(err, fs.ErrNotExist): // S3's answer when the old object has been removed
		return "", ErrConflict
	case err != nil:
		return "", err
	}
	return aws.ToString(out.ETag), nil
}

// Delete removes an object, if it is there. Unless etag is "", it removes only that version.
func (b *Bucket) Delete(ctx context.Context, key, etag string) error {
	in := &s3.DeleteObjectInput{Bucket: &b.name, Key: &key}
	if etag != "" {
		in.IfMatch = &etag
	}
	_, err := b.client.DeleteObject(ctx, in)
	if err := b.explain(ctx, err); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// List returns what follows the prefix in each key that starts with it and has no further slash.
func (b *Bucket) List(ctx context.Context, prefix string) ([]string, error) {
	var names []string
	pages := s3.NewListObjectsV2Paginator(b.client, &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix, Delimiter: new("/")})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err := b.explain(ctx, err); err != nil {
			return nil, err
		}
		for _, object := range page.Contents {
			// Consoles mark a folder with an empty object whose key is the prefix itself.
			if name := strings.TrimPrefix(aws.ToString(object.Key), prefix); name != "" {
				names = append(names, name)
			}
		}
	}
	return names, nil
}
