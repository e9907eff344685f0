// Package controllers works out what Flux would deploy from a repository, with no cluster and no network.
//
// It calls Flux's libraries and Helm wherever it can. The steps between those calls are internal to Flux's
// controllers, so they are imitated here, and each such function names the one that it follows.
package controllers
