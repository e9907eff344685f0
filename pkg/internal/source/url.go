package source

import (
	"net/url"
	"regexp"
	"strings"
)

// scpLike is git's user@host:path. A host of one letter would be a Windows drive.
var scpLike = regexp.MustCompile(`^(?:[^/]*@)?(?:\[([^\]/]+)\]|([\w.-]{2,})):(.+)$`)

// RepositoryAt gives what all spellings of a git URL share: its host and path, with no scheme, user, port,
// ".git" or capitals. It gives "" for what names no repository on a host, such as a local path.
func RepositoryAt(address string) string {
	host, path := hostAndPath(strings.ToLower(strings.TrimSpace(address)))
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	path = strings.TrimSuffix(path, "/")
	if host == "" || path == "" {
		return ""
	}
	return host + "/" + path
}

func hostAndPath(address string) (host, path string) {
	if strings.Contains(address, "://") {
		parsed, err := url.Parse(address)
		if err != nil {
			return "", ""
		}
		return parsed.Hostname(), parsed.Path
	}
	if match := scpLike.FindStringSubmatch(address); match != nil {
		return match[1] + match[2], match[3]
	}
	return "", ""
}

// ShownURL gives a git URL without the parts that may hold a credential.
func ShownURL(address string) string {
	address = strings.TrimSpace(address)
	parsed, err := url.Parse(address)
	switch {
	case err == nil && parsed.Host != "":
		return parsed.Scheme + "://" + parsed.Host + parsed.EscapedPath()
	case strings.HasPrefix(address, "git@") && strings.Count(address, "@") == 1:
		return address
	}
	return RepositoryAt(address)
}
