package refresh

import (
	"strconv"
	"strings"
	"testing"
)

// brokenReplies are what a network or a proxy makes of a page.
var brokenReplies = map[string]func(*reply){
	"blank": func(r *reply) { r.send("") },
	"the connection drops": func(r *reply) {
		r.Header().Set("Content-Length", strconv.Itoa(len(r.body())))
		r.send(r.body()[:50])
	},
	"cut, with a length to match": func(r *reply) { r.send(r.body()[:50]) },
	"cut after the items":         func(r *reply) { r.send(strings.TrimSuffix(r.body(), "</"+r.action+"Response>")) },
	"a proxy's page":              func(r *reply) { r.send("<html><body>Sign in</body></html>") },
	"no list": func(r *reply) {
		r.send("<" + r.action + "Response><requestId>1</requestId></" + r.action + "Response>")
	},
	"plain text": func(r *reply) { r.send("OK") },
}

// stalls end only when the client gives up.
var stalls = map[string]func(*reply){
	"no reply": func(r *reply) { <-r.request.Context().Done() },
	"half a reply": func(r *reply) {
		r.send(r.body()[:50])
		r.ResponseWriter.(interface{ Flush() }).Flush()
		<-r.request.Context().Done()
	},
}

// refreshed gives the exit code, the messages, and the file, which is "" if it is as it was.
func refreshed(t *testing.T, flags ...string) (code int, stderr, file string) {
	path, before := goodFile(t)
	args := append([]string{"refresh", "--file", path, "--date", "2026-02-01"}, flags...)
	code, _, stderr = command(t.Context(), args...)
	if after := contentOf(path); after != before {
		file = after
	}
	return code, stderr, file
}

// onSecondPage spoils that page of a list, for so many requests.
func onSecondPage(list string, requests int, fault func(*reply)) func(*reply) {
	return func(r *reply) {
		if r.list == list && r.from == 2 && r.attempt <= requests {
			fault(r)
		}
	}
}

func TestABrokenOrStalledReplyIsAskedForAgain(t *testing.T) {
	serveEC2(t, never)
	_, _, whole := refreshed(t, "--region", "us-east-1")
	if !strings.Contains(whole, "\ntype r5.large ") || !strings.Contains(whole, "\noffered r5.large ") {
		t.Fatalf("the second page is missing:\n%s", whole)
	}
	for list, faults := range map[string]map[string]func(*reply){"types": brokenReplies, "availability-zone": stalls} {
		for name, fault := range faults {
			t.Run(name, func(t *testing.T) {
				serveFaulty(t, onSecondPage(list, 1, fault))
				if code, stderr, file := refreshed(t, "--region", "us-east-1", "--timeout", "10s"); code != 0 || file != whole {
					t.Errorf("exit %d, %s\n%s", code, stderr, file)
				}
			})
		}
	}
}

func TestAReplyThatIsAlwaysBrokenKeepsTheFile(t *testing.T) {
	t.Setenv("AWS_MAX_ATTEMPTS", "1")
	for name, fault := range brokenReplies {
		for _, list := range []string{"types", "region", "availability-zone"} {
			t.Run(name+"/"+list, func(t *testing.T) {
				serveFaulty(t, onSecondPage(list, 9, fault))
				code, stderr, file := refreshed(t, "--region", "us-east-1")
				if code != 1 || file != "" || !strings.Contains(stderr, "the reply ") {
					t.Errorf("exit %d, %s\n%s", code, stderr, file)
				}
			})
		}
	}
}

func TestAnAnswerInDoubtKeepsTheFile(t *testing.T) {
	endsEarly := func(list string) func(*reply) {
		return func(r *reply) {
			if r.list == list {
				r.next = ""
			}
		}
	}
	replaces := func(old, with string) func(*reply) {
		return func(r *reply) { r.send(strings.ReplaceAll(r.body(), old, with)) }
	}
	for _, c := range []struct {
		name, want string
		fault      func(*reply)
	}{
		{"a page names itself", "token twice", onSecondPage("types", 9, func(r *reply) { r.next = "2" })},
		{"a ring of pages", "token twice", onSecondPage("region", 9, func(r *reply) { r.next = "0" })},
		{"new tokens for ever", "nothing new", func(r *reply) { r.next = strconv.Itoa(r.from + 2) }},
		{"the types end early", "r5.large and did not describe it", endsEarly("types")},
		{"the region's offerings end early", "r5.large in a zone and not in the region", endsEarly("region")},
		{"the zones' offerings end early", "in the region and in none of its zones", endsEarly("availability-zone")},
		{"both end early", "only 1 of the 3", func(r *reply) {
			if r.list != "types" {
				r.items = r.items[:1]
				r.next = ""
			}
		}},
		{"a blank architecture", `"m5.large" without its`, replaces("<item>i386</item><item>x86_64</item>", "<item></item>")},
		{"no offerings", "and no offerings", replaces("instanceTypeOfferingSet", "other")},
		{"no processor", `"m5.large" without its`, replaces("processorInfo", "other")},
		{"no memory", `"m5.large" without its`, replaces("memoryInfo", "other")},
		{"another region's zones", "not in the region", replaces("us-east-1a", "eu-west-1a")},
	} {
		t.Run(c.name, func(t *testing.T) {
			serveFaulty(t, c.fault)
			code, stderr, file := refreshed(t, "--region", "us-east-1")
			if code != 1 || file != "" || !strings.Contains(stderr, c.want) || !strings.Contains(stderr, "region us-east-1: ") {
				t.Errorf("exit %d, %s\n%s", code, stderr, file)
			}
			isMismatch := strings.Contains(stderr, "--allow-mismatch")
			code, stderr, _ = refreshed(t, "--region", "us-east-1", "--allow-mismatch")
			if (code == 0) != isMismatch || !strings.Contains(stderr, c.want) {
				t.Errorf("with --allow-mismatch: exit %d, %s", code, stderr)
			}
		})
	}
}

func TestAnEmptyLastPageIsNoFault(t *testing.T) {
	serveFaulty(t, func(r *reply) {
		if r.next == "" && len(r.items) > 0 {
			r.next = "100"
		}
	})
	if code, stderr, file := refreshed(t); code != 0 || !strings.Contains(file, "\noffered m6i.large eu-west-1:a\n") {
		t.Errorf("exit %d, %s\n%s", code, stderr, file)
	}
}

func TestOnlyAReplayMayLackARegionsOfferings(t *testing.T) {
	serveFaulty(t, func(r *reply) {
		if r.region == "eu-west-1" && r.list != "types" {
			r.items = nil
			r.next = ""
		}
	})
	if code, stderr, file := refreshed(t, "--region", "us-east-1,eu-west-1"); code != 1 || file != "" {
		t.Errorf("exit %d, %s\n%s", code, stderr, file)
	}
	code, stderr, file := refreshed(t, "--region", "us-east-1,eu-west-1", "--ignore-opt-in")
	if code != 0 || !strings.Contains(file, "\nregion eu-west-1\n") {
		t.Errorf("a replay: exit %d, %s\n%s", code, stderr, file)
	}
}

func TestAConfigNeedsNoOfferings(t *testing.T) {
	serveEC2(t, func(c call) string {
		if c.action != "DescribeInstanceTypes" {
			return "UnauthorizedOperation"
		}
		return ""
	})
	code, stdout, stderr := command(t.Context(), "refresh", "--region", "us-east-1", "--types", "r5.large", "-o", "config")
	if code != 0 || !strings.Contains(stdout, "name: r5.large") {
		t.Errorf("exit %d, %s", code, stderr)
	}
}
