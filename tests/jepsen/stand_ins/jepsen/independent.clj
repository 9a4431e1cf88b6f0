(ns jepsen.independent
  "Stands in for Jepsen's namespace, which Debian does not package.")

(defn tuple [k v]
  (clojure.lang.MapEntry/create k v))
