;; Jepsen is not listed: the test that uses this checker brings its own version.
(defproject linsweep/jepsen "0.1.0"
  :description "A Jepsen checker for linearizability that runs linsweep"
  :dependencies [[org.clojure/data.json "2.4.0"]])
