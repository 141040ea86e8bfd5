// Package azure lets paths such as abfss://container@account.dfs.core.windows.net/folder name files
// in Azure Data Lake Storage or Blob Storage, for reading and writing in every format:
//
//	import _ "github.com/glintdf/glint/io/azure"
//
// It takes the fs.azure settings of Spark's connector, Azure's environment variables, and its default chain of credentials.
package azure

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/service"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

func init() {
	newStore := func(settings files.Settings) files.Store {
		return objectstore.New(func(_ context.Context, name string) (objectstore.Bucket, error) { return openContainer(settings, name) })
	}
	files.RegisterStore("abfss", newStore)
	files.RegisterStore("abfs", newStore) // also over TLS, as in Hadoop
}

// clouds has the domains of storage accounts. Any other host is refused, since a path must not choose where a token goes.
var clouds = map[string]cloud.Configuration{
	"core.windows.net":       {}, // the public cloud, or that of AZURE_AUTHORITY_HOST
	"fabric.microsoft.com":   {},
	"core.usgovcloudapi.net": cloud.AzureGovernment,
	"core.chinacloudapi.cn":  cloud.AzureChina,
}

var authority = regexp.MustCompile(`^([^@]+)@(([a-z0-9-]+)\.(?:dfs|blob)\.([a-z.]+))$`)

var clients objectstore.Clients[config, *client]

// openContainer takes what comes between a path's scheme and its first slash.
func openContainer(settings files.Settings, name string) (*bucket, error) {
	parts := authority.FindStringSubmatch(name)
	if parts == nil {
		return nil, errors.New("an Azure path must start with abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/")
	}
	container, host, account, domain := parts[1], parts[2], parts[3], parts[4]
	if _, known := clouds[domain]; !known {
		return nil, errors.New(domain + " is not a domain of Azure's storage")
	}
	config := configOf(settings, host, account, domain)
	c, err := clients.Get(config, config.newClient)
	if err != nil {
		return nil, err
	}
	return &bucket{c.service.NewContainerClient(container), c.attempts}, nil
}

// A config is all that settings and the environment say about reaching an account.
type config struct {
	account, domain, endpoint, retries string
	key, signature                     string
	// These three are an application's, for OAuth.
	tokenEndpoint, clientID, clientSecret string
	environment                           string // Azure's variables
}

func configOf(settings files.Settings, host, account, domain string) config {
	setting := func(name string) string {
		return objectstore.HadoopSetting(settings, "fs.azure."+name+"."+host, "fs.azure."+name)
	}
	c := config{
		account: account, domain: domain, endpoint: setting("abfs.endpoint"), retries: setting("io.retry.max.retries"),
		key: setting("account.key"), signature: setting("sas.fixed.token"),
		tokenEndpoint: setting("account.oauth2.client.endpoint"),
		clientID:      setting("account.oauth2.client.id"), clientSecret: setting("account.oauth2.client.secret"),
		environment: objectstore.Environment("AZURE_"),
	}
	if c.key+c.signature+c.clientSecret == "" && os.Getenv("AZURE_STORAGE_ACCOUNT") == account {
		c.key, c.signature = os.Getenv("AZURE_STORAGE_KEY"), os.Getenv("AZURE_STORAGE_SAS_TOKEN")
	}
	return c
}

// A client is shared by the queries that have its config.
type client struct {
	service  *service.Client
	attempts int
}

// newClient reaches the account by its Blob API, which also serves a hierarchical namespace. Its errors quote no setting.
func (c config) newClient() (*client, error) {
	retries, err := strconv.ParseInt(cmp.Or(c.retries, strconv.Itoa(objectstore.DefaultAttempts-1)), 10, 32)
	if err != nil || retries < 0 {
		return nil, errors.New("fs.azure.io.retry.max.retries must be a whole number")
	}
	endpoint := cmp.Or(c.endpoint, c.account+".blob."+c.domain)
	if !strings.Contains(endpoint, "://") {
		endpoint = "https://" + endpoint
	}
	if !objectstore.IsEndpoint(endpoint) {
		return nil, errors.New("fs.azure.abfs.endpoint must be a host, or a plain URL")
	}
	const noRetries = -1 // the SDK takes 0 for its default
	options := &service.ClientOptions{ClientOptions: azcore.ClientOptions{
		Cloud:     clouds[c.domain],
		Transport: &http.Client{Transport: objectstore.Transport()},
		Retry:     policy.RetryOptions{MaxRetries: cmp.Or(int32(retries), noRetries), RetryDelay: 200 * time.Millisecond},
	}}
	made := &client{attempts: int(retries) + 1}
	switch {
	case c.key != "":
		key, keyErr := service.NewSharedKeyCredential(c.account, c.key)
		if keyErr != nil {
			return nil, errors.New("the key of the account " + c.account + " is not Base64")
		}
		made.service, err = service.NewClientWithSharedKeyCredential(endpoint, key, options)
	case c.signature != "":
		made.service, err = service.NewClientWithNoCredential(endpoint+"?"+strings.TrimPrefix(c.signature, "?"), options)
	default:
		identity, identityErr := c.identity(options.ClientOptions)
		if identityErr != nil {
			return nil, errors.New("no Azure credentials were found: " + identityErr.Error())
		}
		made.service, err = service.NewClient(endpoint, identity, options)
	}
	return made, err
}

// identity returns the application that the settings name, or else Azure's chain.
func (c config) identity(options azcore.ClientOptions) (azcore.TokenCredential, error) {
	if c.clientSecret == "" {
		return azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options})
	}
	u, err := url.Parse(c.tokenEndpoint)
	if err != nil || u.Scheme != "https" {
		return nil, errors.New("fs.azure.account.oauth2.client.endpoint must be like https://login.microsoftonline.com/TENANT/oauth2/token")
	}
	tenant, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	options.Cloud.ActiveDirectoryAuthorityHost = "https://" + u.Host
	return azidentity.NewClientSecretCredential(tenant, c.clientID, c.clientSecret,
		&azidentity.ClientSecretCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
}
