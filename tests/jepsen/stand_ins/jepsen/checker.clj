(ns jepsen.checker
  "Stands in for Jepsen's namespace, which Debian does not package.")

(defprotocol Checker
  (check [this test history opts]))
