package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// An identity is the keys that are given outright, or else the profile to look in.
type identity struct {
	anonymous                          bool
	accessKey, secretKey, sessionToken string
	profile                            string
}

func identityOf(setting func(name string) string) identity {
	id := identity{accessKey: setting("access.key"), secretKey: setting("secret.key"), sessionToken: setting("session.token")}
	switch {
	case strings.HasSuffix(setting("aws.credentials.provider"), "AnonymousAWSCredentialsProvider"):
		return identity{anonymous: true}
	case id.accessKey != "" || id.secretKey != "":
		return id
	default:
		return identity{
			accessKey: os.Getenv("AWS_ACCESS_KEY_ID"), secretKey: os.Getenv("AWS_SECRET_ACCESS_KEY"),
			sessionToken: os.Getenv("AWS_SESSION_TOKEN"), profile: os.Getenv("AWS_PROFILE"),
		}
	}
}

// find follows AWS's order. The library's own chain would hide why each step failed,
// and go on without credentials.
func (id identity) find(ctx context.Context) (*credentials.Credentials, error) {
	switch {
	case id.anonymous:
		return credentials.NewStatic("", "", "", credentials.SignatureAnonymous), nil
	case id.accessKey != "" && id.secretKey != "":
		return credentials.NewStaticV4(id.accessKey, id.secretKey, id.sessionToken), nil
	case id.accessKey != "" || id.secretKey != "":
		return nil, errors.New("an S3 access key and its secret key must be given together")
	case id.profile == "" && os.Getenv("AWS_WEB_IDENTITY_TOKEN_FILE") != "":
		return fromRole(ctx)
	}
	keys, err := fromProfile(ctx, id.profile)
	if err == nil || id.profile != "" {
		return keys, err
	}
	inContainer := os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI")+os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI") != ""
	if inContainer || !strings.EqualFold(os.Getenv("AWS_EC2_METADATA_DISABLED"), "true") {
		keys, roleErr := fromRole(ctx)
		if roleErr == nil {
			return keys, nil
		}
		err = fmt.Errorf("%w; %w", err, roleErr)
	}
	return nil, fmt.Errorf("no S3 credentials are in the settings or the environment; %w", err)
}

func fromProfile(ctx context.Context, profile string) (*credentials.Credentials, error) {
	keys := credentials.NewFileAWSCredentials("", profile)
	switch value, err := keys.GetWithContext(&credentials.CredContext{Client: http.DefaultClient, Context: ctx}); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("the AWS profile cannot be used: %s", err.Error()) // it is not the data that is missing
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), ": ") // the rest may quote a line of the file
		return nil, errors.New("the AWS profile cannot be used: " + cause)
	case value.AccessKeyID == "":
		return nil, errors.New("the AWS profile has no keys, SSO role or credential_process")
	}
	return keys, nil
}

// fromRole asks for the keys of the web identity, the container or the instance.
func fromRole(ctx context.Context) (*credentials.Credentials, error) {
	dialer := &net.Dialer{Timeout: 2 * time.Second} // outside AWS, nothing answers
	keys := credentials.New(&credentials.IAM{Client: &http.Client{
		Timeout: 30 * time.Second, Transport: &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true},
	}})
	if _, err := keys.GetWithContext(&credentials.CredContext{Context: ctx}); err != nil {
		return nil, errors.Join(ctx.Err(), errors.New("the machine's role gave no keys: "+err.Error()))
	}
	return keys, nil
}
