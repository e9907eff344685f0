package source_test

import (
	"testing"

	"github.com/capa-annotator/capa-annotator/pkg/internal/source"
)

func TestEverySpellingOfAURLNamesOneRepository(t *testing.T) {
	for want, spellings := range map[string][]string{
		"example.com/team/fleet": {
			"https://example.com/team/fleet", "HTTP://Example.com:8080/Team/Fleet.GIT/", "https://me:token@example.com/team/fleet/",
			"ssh://git@example.com:2222/team/fleet.git", "git://example.com/team/fleet/.git", " https://example.com/team/fleet?a=b\n",
			"git@example.com:team/fleet.git", "example.com:/team/fleet", "me@corp@example.com:team/fleet",
		},
		"example.com/team/my fleet": {"https://example.com/team/my%20fleet"},
		"example.com/22/fleet":      {"git@example.com:22/fleet"}, // this form has no port
		"::1/fleet":                 {"ssh://git@[::1]:22/fleet", "git@[::1]:fleet"},
		"": {
			"", "/srv/fleet.git", "../fleet", "./a:b", `C:\git\fleet`, "file:///srv/fleet", "https://example.com/",
			"example.com/team/fleet", "ssh://git@example.com:team/fleet", "ENC[AES256_GCM,data:abc,type:str]",
		},
	} {
		for _, spelling := range spellings {
			expect(t, spelling, source.RepositoryAt(spelling), want)
		}
	}
}

func TestAURLIsShownWithoutACredential(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:token@example.com:8443/A/b.git?key=token#token": "https://example.com:8443/A/b.git",
		"ssh://token@example.com/a":                                 "ssh://example.com/a",
		"git@example.com:A/b.git":                                   "git@example.com:A/b.git",
		"token@example.com:a/b":                                     "example.com/a/b",
		"https://me:to ken@example.com/a":                           "",
	} {
		if got := source.ShownURL(address); got != want {
			t.Errorf("%s: got %s", address, got)
		}
	}
}
