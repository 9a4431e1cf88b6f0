(ns jepsen.store
  "Stands in for Jepsen's namespace, which Debian does not package."
  (:require [clojure.java.io :as io]))

(defn path!
  "A file in the run's folder. Parts may be nested or nil."
  [{:keys [name start-time]} & parts]
  (doto (apply io/file "store" name start-time (keep #(some-> % str) (flatten parts)))
    io/make-parents))
