// Package drivertest tests package sqldb on real databases. It is a module of its
// own, so that their drivers burden no program that uses Glint.
package drivertest
