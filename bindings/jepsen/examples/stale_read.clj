(ns stale-read
  "Checks a history of two registers as a Jepsen test would, and prints what went wrong."
  (:require [jepsen.checker :as checker]
            [jepsen.independent :refer [tuple]]
            [knossos.model :as model]
            [linsweep.jepsen :as linsweep]))

(def history
  [{:process 0, :type :invoke, :f :write, :value (tuple :x 1)}
   {:process 1, :type :invoke, :f :cas,   :value (tuple :y [0 2])}
   {:process 0, :type :ok,     :f :write, :value (tuple :x 1)}
   {:process 1, :type :ok,     :f :cas,   :value (tuple :y [0 2])}
   {:process 0, :type :invoke, :f :read,  :value (tuple :y nil)}
   {:process 0, :type :ok,     :f :read,  :value (tuple :y 0)}])

(def test-map
  {:name "stale-read"
   :start-time "example"
   ;; In place of (independent/checker (checker/linearizable {:model (model/cas-register 0)}))
   :checker (linsweep/checker {:model (model/cas-register 0)})})

(defn -main []
  (let [{:keys [valid? failures results]} (checker/check (:checker test-map) test-map history {})]
    (println ":valid?" valid?)
    (doseq [k failures]
      (println k (:sentence (results k)))
      (println "See" (:page (results k))))))
